import { extname, relative } from 'node:path';
import type { Location, OnLoadResult, Loader as Syntax } from 'esbuild';
import type { Thrown } from '../../core/run.js';
import { HOOKS } from '../protocol.js';
import { type PlainNode, withoutCommonJs } from './plain-node.js';
import { CODE_FILE, type Repository } from './repository.js';
import { isInstalled } from './resolver.js';

export const UNPARSABLE = 'firstcall: unparsable file ';

const MOST_NESTING = 5000;

type Place = Pick<Location, 'line' | 'column'>;

export const supplied = (name: string) => ({ contents: `module.exports = ${HOOKS}.load(${JSON.stringify(name)});` });

export const notFound = (specifier: string) => ({
  contents: `module.exports = ${HOOKS}.notFound(${JSON.stringify(specifier)});`,
});

export function syntaxOf(file: string): Syntax {
  if (CODE_FILE.test(file)) return extname(file).replace(/^\.[cm]?/, '') as Syntax;
  return file.endsWith('.json') ? 'json' : 'text';
}

/** The bundler recurses without a limit, and takes memory for each level. Brackets in texts count too, hence the margin. */
function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.length > MOST_NESTING ? text.matchAll(/[()[\]{}]/g) : []) {
    depth = Math.max(0, depth + ('([{'.includes(bracket) ? 1 : -1));
    if (depth > MOST_NESTING) return true;
  }
  return false;
}

/** Gives the bundler each file's text. What it rewrites keeps its place, so that lines and columns stay true. */
export class Loader {
  /** The text of the author's own code, by absolute path. */
  readonly sources = new Map<string, string>();
  /** The files that Node would refuse. Each throws its index here when it is loaded. */
  readonly unparsable = new Map<string, Thrown>();
  /** The definitions of each file's `import.meta`, `__dirname` and `__filename`. */
  readonly definitions: string[] = [];

  /** Files that the bundler found and that may not be read, or that it found under another letter case. */
  readonly unreadable = new Set<string>();

  readonly #constants = new Map<string, Place[]>();

  constructor(
    readonly repository: Repository,
    readonly entry: string,
    readonly plainNode?: PlainNode,
  ) {}

  #withOwnPlace(file: string, text: string, isModule?: boolean): string {
    if (!/import\.meta|__(dir|file)name/.test(text)) return text;
    const id = String(this.definitions.length).padStart(4, '0');
    const meta = `${HOOKS}.importMeta(${JSON.stringify(this.repository.virtualPath(file))}, ${file === this.entry})`;
    this.definitions.push(
      `var __meta_${id} = ${meta}, __dir${id} = __meta_${id}.dirname, __file${id} = __meta_${id}.filename;`,
    );
    const withMeta = text.replace(/\bimport\.meta\b/g, `__meta_${id}`);
    return isModule ? withMeta : withMeta.replace(/(?<![\w$.])(__(?:dir|file))name\b/g, `$1${id}`);
  }

  /** The bundler refuses an assignment to a constant, where Node throws only if it gets that far. */
  throwOnAssignment(file: string, place: Place): void {
    this.#constants.getOrInsert(file, []).push(place);
  }

  #withoutAssignments(file: string, text: string): string {
    const places = this.#constants.get(file);
    if (!places) return text;
    const lines = text.split('\n');
    // The bundler counts columns in bytes.
    for (const { line, column } of places.toSorted((a, b) => b.column - a.column)) {
      const bytes = Buffer.from(lines[line - 1] ?? '');
      lines[line - 1] = `${bytes.subarray(0, column)}${HOOKS}.constants.${bytes.subarray(column)}`;
    }
    return lines.join('\n');
  }

  load(file: string): OnLoadResult {
    const { repository } = this;
    const text = repository.read(file);
    if (text === undefined) {
      this.unreadable.add(file);
      return supplied(`./${relative(repository.root, file)}`);
    }
    if (CODE_FILE.test(file) && !isInstalled(relative(repository.root, file))) this.sources.set(file, text);
    if (nestsTooDeep(text)) return { errors: [{ text: `${relative(repository.root, file)} is nested too deeply` }] };
    if (!CODE_FILE.test(file)) return { contents: text, loader: syntaxOf(file) };
    const broken = [...this.unparsable.keys()].indexOf(file);
    if (broken >= 0) return { contents: `module.exports = {}; throw new SyntaxError('${UNPARSABLE}${broken}');` };
    const isModule = this.plainNode?.isModule(file);
    const contents = this.#withOwnPlace(file, isModule ? withoutCommonJs(text) : text, isModule)
      .replace(/\brequire\.main ===? module\b|\bmodule ===? require\.main\b/g, (test) =>
        String(file === this.entry).padEnd(test.length),
      )
      // With no `require` of its own, the file's requires are followed like any other's.
      .replace(/\b(const|let|var) require( = (\w+\.)?createRequire\()/g, '$1 requir_$2')
      // A source map would be read from wherever the comment says, and places are wanted in this text.
      .replace(/([#@] source)MappingURL=/g, '$1MappingUrl=');
    return { contents: this.#withoutAssignments(file, contents), loader: syntaxOf(file) };
  }
}
