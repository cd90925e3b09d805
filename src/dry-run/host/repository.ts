import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, extname, join, posix, relative, sep } from 'node:path';
import { isObject, type JsonObject, jsonIn } from '../../json/values.js';
import { namingOf } from '../../secrets/names.js';
import { VIRTUAL_ROOT } from '../protocol.js';

export const CODE_FILE = /\.([cm]?[jt]s|[jt]sx)$/;
const DATA_FILE =
  /\.(json[5cl]?|ndjson|ya?ml|[ct]sv|txt|md|html?|xml|svg|css|sql|graphql|gql|hbs|ejs|eta|mustache|njk)$/i;
/** Hidden files hold settings and keys, and local storage holds the author's own inputs. */
const PRIVATE_PART = /^(\.(?!actor$|pnpm$).*|(apify_)?storage)$/;
const MOST_LEVELS = 5;
const MOST_BYTES = 4 * 2 ** 20;

export function* upFrom(folder: string, root?: string): Generator<string> {
  for (let at = folder; ; at = dirname(at)) {
    yield at;
    if (at === root || dirname(at) === at) return;
  }
}

const isInside = (root: string, path: string) =>
  path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);

/** A checkout's root. In a copy that has no .git, it is the outermost folder nearby that looks like a project's. */
function rootOf(folder: string): string {
  const above = [...upFrom(folder)].filter((at) => at === folder || (at !== homedir() && dirname(at) !== at));
  const having =
    (...names: string[]) =>
    (at: string) =>
      names.some((name) => existsSync(join(at, name)));
  const isProject = having('.gitignore', '.github', 'pnpm-workspace.yaml', 'package-lock.json', 'yarn.lock');
  const nearby = above.slice(0, MOST_LEVELS).filter((at) => at !== tmpdir());
  return above.find(having('.git')) ?? nearby.findLast(isProject) ?? nearby.find(having('package.json')) ?? folder;
}

/** The only files that the sandbox and its bundler may read: source and data inside one repository. */
export class Repository {
  readonly root: string;
  /** Every file that was read. */
  readonly files = new Set<string>();

  constructor(actorFolder: string) {
    this.root = rootOf(realpathSync.native(actorFolder));
  }

  /** The real path, if it exists and may be seen. */
  #visible(path: string): string | undefined {
    try {
      const real = realpathSync.native(path);
      if (!isInside(this.root, real)) return undefined;
      const isCode = CODE_FILE.test(real);
      // A folder of source may well be called storage.
      const isPrivate = (part: string) => PRIVATE_PART.test(part) && (part.startsWith('.') || !isCode);
      return relative(this.root, real).split(sep).some(isPrivate) ? undefined : real;
    } catch {
      return undefined;
    }
  }

  read(path: string): string | undefined {
    const real = this.#visible(path);
    if (!real) return undefined;
    const name = basename(real, extname(real));
    const isData = DATA_FILE.test(real) && namingOf(name) !== 'certain' && !/(^|\W)(env|creds)(\W|$)/i.test(name);
    const stats = statSync(real);
    if (!(CODE_FILE.test(real) || isData) || !stats.isFile() || stats.size > MOST_BYTES) return undefined;
    this.files.add(real);
    return new TextDecoder().decode(readFileSync(real));
  }

  list(path: string): string[] | undefined {
    const real = this.#visible(path);
    if (!real || !statSync(real).isDirectory()) return undefined;
    return readdirSync(real)
      .filter((name) => !name.startsWith('.') || name === '.actor')
      .sort();
  }

  manifestIn(folder: string): JsonObject | undefined {
    const manifest = jsonIn(this.read(join(folder, 'package.json')) ?? '');
    return isObject(manifest) ? manifest : undefined;
  }

  virtualPath(path: string): string {
    return posix.join(VIRTUAL_ROOT, ...relative(this.root, path).split(sep));
  }

  /** What the code finds at one of its own paths. */
  entryAt(virtual: string): { text: string } | { names: string[] } | undefined {
    const path = join(this.root, posix.relative(VIRTUAL_ROOT, virtual));
    const names = this.list(path);
    const text = names ? undefined : this.read(path);
    return names ? { names } : text === undefined ? undefined : { text };
  }
}
