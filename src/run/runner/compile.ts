import { readFileSync, realpathSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Loader, Message, Plugin } from 'esbuild';
import { isFile, settingsIn } from '../../sources/entry-files.js';
import type { StartCommand } from '../../sources/start-command.js';
import { Undetermined } from '../../system/errors.js';
import { shellWord } from '../../text/escape.js';
import type { ThrowEvent } from '../preload/protocol.js';
import { ancestorsOf } from './project.js';
import type { Workspace } from './workspace.js';

const COMPILER_OPTION = /tsx|ts-node|tsconfig|babel|strip-types|transform-types/;
const OPTION_WITH_VALUE = /^(-r|--require|--import|--(experimental-)?loader|--tsconfig|-P|--project)$/;

/** The options of Node that the command has, without those that load a compiler. */
function nodeOptions({ command, options }: StartCommand): string[] {
  if (!command.startsWith('node')) return [];
  const isForCompiler = (at: number) => COMPILER_OPTION.test(options[at] ?? '');
  return options.filter(
    (option, at) => !isForCompiler(at) && !(OPTION_WITH_VALUE.test(option) && isForCompiler(at + 1)),
  );
}

/** In a bundle, every file would take itself for the entry. */
const keepOwnPaths = (entry: string): Plugin => ({
  name: 'keep-own-paths',
  setup(build) {
    build.onLoad({ filter: /\.[mc]?[jt]sx?$/ }, ({ path }) => {
      if (path === entry) return undefined;
      const text = readFileSync(path, 'utf8');
      const values: Record<string, unknown> = {
        'import.meta.url': pathToFileURL(path).href,
        'import.meta.dirname': dirname(path),
        'require.main': null,
        ...(!/\b(const|let|var) __dirname\b/.test(text) && { __dirname: dirname(path) }),
      };
      const contents = text.replace(/(?<![\w.'"`])(import\.meta\.\w+|require\.main|__dirname)\b(?![.?:])/g, (name) =>
        name in values ? JSON.stringify(values[name]) : name,
      );
      return { contents, loader: extname(path).replace(/^\.[mc]?/, '') as Loader };
    });
  },
});

function isModule(source: string): boolean {
  if (/\.[mc][jt]s$/.test(source)) return /\.m.s$/.test(source);
  const manifest = ancestorsOf(dirname(source))
    .map((folder) => join(folder, 'package.json'))
    .find(isFile);
  return manifest !== undefined && settingsIn(manifest).type === 'module';
}

function syntaxError({ text, location }: Message, cwd: string): ThrowEvent {
  const unresolved = /^Could not resolve "(.*)"/.exec(text)?.[1];
  if (unresolved || !location) throw new Undetermined({ code: 'not-compiled', data: { line: text } });
  const frames = [{ file: resolve(cwd, location.file), line: location.line, column: location.column + 1 }];
  return { kind: 'throw', name: 'SyntaxError', message: text, frames, isDeliberate: false };
}

/**
 * Compiles an Actor's source in its copy, with no check of its types. Gives the command that runs the result, or
 * the syntax error. Throws Undetermined for an import that only the Actor's own build could supply.
 */
export async function compile(start: StartCommand, { cwd, copyOf }: Workspace): Promise<string | ThrowEvent> {
  const { build } = await import('esbuild');
  const entry = copyOf(realpathSync(start.source as string));
  async function attempt(format: 'esm' | 'cjs'): Promise<string | ThrowEvent> {
    const outfile = `${entry}.firstcall.${format === 'esm' ? 'mjs' : 'cjs'}`;
    try {
      await build({
        entryPoints: [entry],
        outfile,
        absWorkingDir: cwd,
        bundle: true,
        packages: 'external',
        platform: 'node',
        target: `node${process.versions.node}`,
        format,
        sourcemap: 'inline',
        sourcesContent: false,
        logLevel: 'silent',
        logOverride: { 'empty-import-meta': 'error' },
        plugins: [keepOwnPaths(entry)],
      });
      return ['node', '--enable-source-maps', ...nodeOptions(start), outfile, ...start.args].map(shellWord).join(' ');
    } catch (error) {
      const [first] = (error as BuildFailure).errors ?? [];
      if (!first) throw error;
      // Top-level await and import.meta make it a module, whatever package.json says.
      return format === 'cjs' ? attempt('esm') : syntaxError(first, cwd);
    }
  }
  return attempt(isModule(entry) ? 'esm' : 'cjs');
}
