// The bundler is kinder than Node. Where Node gets the author's files as they are, this holds them to Node's rules.
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import type { Metafile } from 'esbuild';
import type { Thrown } from '../../core/run.js';
import { isObject } from '../../json/values.js';
import type { Image } from '../../sources/dockerfile.js';
import { isFolder, namesIn, textIn } from '../../sources/entry-files.js';
import { stepsOf } from '../../sources/shell-command.js';
import type { StartCommand } from '../../sources/start-command.js';
import { displayPath } from '../../system/paths.js';
import { outOfScope } from '../protocol.js';
import { type Repository, upFrom } from './repository.js';

/** Commands that write none of the author's files. */
const HARMLESS =
  /^((npm|pnpm|yarn)( --\S+)* (i|ci|install|ls|list|set|config|cache)|\w+ --version|echo|true|rm|apk|apt-get)( |$)/;
const INSTALL_SCRIPT = /^((pre|post)?(install|prepare)|prestart|build)$/;
const COMMON_JS_NAME = /^(require|module|exports)$/;

const isHarmless = (line: string) =>
  !/[<>]/.test(line) && stepsOf(line).every((words) => HARMLESS.test(words.join(' ')));

/** Whether each file that is copied keeps its path, and nothing is built. */
function onlyInstalls({ runs, copies, workdir }: Image): boolean {
  const keepsPath = (from: string, to: string) =>
    posix.resolve(workdir, from) === to || (to === workdir && /^[^/]*[.*][^/]*$|^Dockerfile$/.test(from));
  return runs.every(isHarmless) && copies.every(({ from, to }) => keepsPath(from, to));
}

/** Whether it is certain that no compiler, loader or build step comes between the author's files and Node. */
export function isPlainNode(start: StartCommand, variables: Record<string, string>, repository: Repository): boolean {
  const { scripts } = repository.manifestIn(start.folder) ?? {};
  return (
    start.entry === start.source &&
    /^node [^ ]+\.[cm]?js$/.test(start.command) &&
    start.before.length === 0 &&
    start.folder === start.context &&
    /^\s*(--max[\w-]+=\d+\s*)*$/.test(variables.NODE_OPTIONS ?? '') &&
    !Object.keys(isObject(scripts) ? scripts : {}).some((name) => INSTALL_SCRIPT.test(name)) &&
    (!start.image || (/(^|\/)(apify\/actor-node|node(:|$))/.test(start.image.base) && onlyInstalls(start.image)))
  );
}

/** The bundler gives a module `require` and `module`, which Node does not. */
export function withoutCommonJs(text: string): string {
  if (!/\b(require ?[(.]|module\.|exports\.)/.test(text)) return text;
  const uses: { name: string; start: number; end: number }[] = [];
  const declared = new Set<string>();
  try {
    simple(parse(text, { ecmaVersion: 'latest', sourceType: 'module' }), {
      Identifier: (node) => void (COMMON_JS_NAME.test(node.name) && uses.push(node)),
      Pattern: (node) => void (node.type === 'Identifier' && declared.add(node.name)),
      ImportDeclaration({ specifiers }) {
        for (const { local } of specifiers) declared.add(local.name);
      },
    });
  } catch {
    // The bundler reports what cannot be parsed.
    return text;
  }
  return uses
    .filter(({ name }) => !declared.has(name))
    .reduce((done, { name, start, end }) => done.slice(0, start) + outOfScope(name) + done.slice(end), text);
}

/** Node's own rules for the files of one Docker context. */
export class PlainNode {
  constructor(
    readonly repository: Repository,
    readonly context: string,
  ) {}

  #isOwn(path: string): boolean {
    return !relative(this.context, path)
      .split(sep)
      .some((part) => part === '..' || part === 'node_modules');
  }

  isModule(file: string): boolean {
    if (!this.#isOwn(file) || !/\.m?js$/.test(file)) return false;
    const folder = [...upFrom(dirname(file), this.context)].find((at) => existsSync(join(at, 'package.json')));
    return file.endsWith('.mjs') || (folder !== undefined && this.repository.manifestIn(folder)?.type === 'module');
  }

  /** The platform runs Linux, where letter case counts. */
  #exists(path: string): boolean {
    return [...upFrom(path, this.context)].slice(0, -1).every((at) => namesIn(dirname(at)).includes(basename(at)));
  }

  /** A file that Git leaves out may still be pushed to the platform. */
  #mayBeLeftOut(path: string): boolean {
    const parts = relative(this.context, path).split(sep);
    const stems = parts.map((part) => part.replace(/\.\w+$/, ''));
    return [...upFrom(dirname(path), this.repository.root)].some((at) => {
      const listed = ['.gitignore', '.gitmodules'].flatMap((name) => textIn(join(at, name))?.split(/\s+/) ?? []);
      return listed
        .flatMap((pattern) => pattern.split('/').filter(Boolean).slice(-1))
        .some((last) => stems.includes(last.replace(/\.\w+$/, '')) || isEndingOf(last, path));
    });
  }

  #isAbsent(path: string): boolean {
    return this.#isOwn(path) && !this.#exists(path) && !this.#mayBeLeftOut(path);
  }

  /** Whether `require` finds nothing for a relative path. */
  isUnrequirable(specifier: string, folder: string): boolean {
    const path = resolve(folder, specifier);
    return ['', '.js', '.json', '.node'].every((ending) => this.#isAbsent(path + ending));
  }

  #importFault(specifier: string, importer: string): string | undefined {
    if (!/^\.\.?(\/[^?#%]*)?$/.test(specifier)) return undefined;
    const path = resolve(dirname(importer), specifier);
    const [wanted, from] = [path, importer].map((each) => this.repository.virtualPath(each));
    if (this.#isAbsent(path)) return `Cannot find module '${wanted}' imported from ${from}`;
    return this.#isOwn(path) && isFolder(path)
      ? `Directory import '${wanted}' is not supported resolving ES modules imported from ${from}`
      : undefined;
  }

  /** Node links a module and all that it imports before any of them runs, so such a fault ends every run. */
  linkFault(entry: string, { inputs }: Metafile): Thrown | undefined {
    const { root } = this.repository;
    const reached = new Set([entry]);
    for (const file of reached) {
      const imports = this.isModule(file) ? inputs[relative(root, file).replaceAll(sep, '/')]?.imports : undefined;
      for (const { path, original = path } of imports?.filter(({ kind }) => kind === 'import-statement') ?? []) {
        const message = this.#importFault(original, file);
        const place = message && placeOfImport(this.repository.read(file) ?? '', original);
        if (place) return { name: 'Error', message, location: { file: displayPath(file), ...place } };
        reached.add(resolve(root, path));
      }
    }
    return undefined;
  }
}

const isEndingOf = (pattern: string, path: string) =>
  pattern.includes('*') &&
  path.endsWith(pattern.split('*').at(-1) as string) &&
  basename(path).startsWith(pattern.split('*')[0] as string);

function placeOfImport(text: string, specifier: string): { line: number; column: number } | undefined {
  const at = Math.max(text.indexOf(`'${specifier}'`), text.indexOf(`"${specifier}"`));
  const lines = text.slice(0, at).split('\n');
  return at < 0 ? undefined : { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
