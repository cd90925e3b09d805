import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { SourceFile } from '../../core/run.js';
import { textIn } from '../../sources/entry-files.js';
import type { StartCommand } from '../../sources/start-command.js';
import { packageFile } from '../../system/package.js';
import { displayPath } from '../../system/paths.js';
import { shellWord } from '../../text/escape.js';

const NOT_THE_ACTOR = ['**/{node_modules,site-packages,__pycache__,venv,test,tests}/**'];

/** A checkout has it among the sources, and an installed package has the copy that the build made. */
function hookFile(): string {
  const source = packageFile('src', 'run', 'python', 'hook.py');
  return existsSync(source) ? source : packageFile('dist', 'python', 'hook.py');
}

/** The author's Python files, in the folders that the entry imports from. */
export function pythonSources({ source, importPaths = [] }: StartCommand): SourceFile[] {
  const roots = importPaths.length > 0 || source === undefined ? importPaths : [dirname(source)];
  const files = roots.flatMap((cwd) => globSync('**/*.py', { cwd, absolute: true, ignore: NOT_THE_ACTOR }));
  return [...new Set(files)].sort().map((file) => ({ file: displayPath(file), text: textIn(file) ?? '' }));
}

/** An import that misses one of the author's modules fails on the platform too, so it must get no stand-in. */
function ownModules({ folder, source = folder }: StartCommand, sources: SourceFile[]): string[] {
  const declared = ['requirements.txt', 'pyproject.toml'].map((name) => textIn(join(folder, name)) ?? '').join('\n');
  const packages = new Set(declared.toLowerCase().split(/[^a-z\d]+/));
  const siblings = sources.filter(({ file }) => dirname(resolve(file)) === dirname(source));
  return siblings.map(({ file }) => basename(file, '.py')).filter((name) => !packages.has(name));
}

/** The shell command that starts a Python Actor under the hook. Its paths are relative, so it works in a copy. */
export function pythonLaunch(start: StartCommand): { command: string } {
  const { folder, module, entry = folder, importPaths = [] } = start;
  const sources = pythonSources(start);
  const target = {
    ...(module === undefined ? { file: relative(folder, entry) } : { module }),
    importPaths: importPaths.map((path) => relative(folder, path)),
    usesPydantic: sources.some(({ text }) => /^\s*(from|import) pydantic/m.test(text)),
    ownModules: ownModules(start, sources),
  };
  const python = process.platform === 'win32' ? 'python' : 'python3';
  return { command: [python, hookFile(), JSON.stringify(target), ...start.args].map(shellWord).join(' ') };
}
