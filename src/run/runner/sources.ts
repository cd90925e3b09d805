import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { SourceFile } from '../../core/run.js';
import { scriptFile, textIn } from '../../sources/entry-files.js';
import { displayPath } from '../../system/paths.js';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]*)['"]/g;
/** tsconfig's paths and package.json's imports usually start like this, and no package's name does. */
const ALIASED_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](?:[@~]\/|#)/;

/** TypeScript names a file by the ending that it will have after the build. */
const importedFile = (path: string) => scriptFile(path) ?? scriptFile(path.replace(/\.[mc]?js$/, ''));

/** The author's files that an entry imports, at any depth. */
export function javascriptSources(entry: string): SourceFile[] {
  const files = new Set([realpathSync(entry)]);
  const sources: SourceFile[] = [];
  let hasAliases = false;
  for (const file of files) {
    const text = file.includes('node_modules') || file.endsWith('.json') ? undefined : textIn(file);
    if (text === undefined) continue;
    sources.push({ file: displayPath(file), text });
    const imported = Array.from(text.matchAll(RELATIVE_IMPORT), ([, path = '']) => resolve(dirname(file), path));
    if (!hasAliases && ALIASED_IMPORT.test(text)) {
      hasAliases = true;
      const options = { cwd: dirname(entry), absolute: true, ignore: ['**/node_modules/**', '**/*.{test,spec,d}.*'] };
      imported.push(...globSync('**/*.{js,mjs,cjs,ts,mts,cts}', options));
    }
    for (const found of imported.flatMap((path) => importedFile(path) ?? [])) files.add(realpathSync(found));
  }
  return sources;
}
