import { STORAGE_SCHEMAS, storageDefect } from '../apify/storage-schemas.js';
import { readProblem } from '../core/problems.js';
import type { ReadProblem } from '../core/target.js';
import { locator } from '../json/document.js';
import { valueAt } from '../json/values.js';
import { fileAt, type LocatedActor, missingFile, readOrReport } from './schema-location.js';

/** The dataset, output and key-value store schemas that an Actor declares, each inline or as a file. */
function* declaredSchemas({ definitionDocument: document }: LocatedActor) {
  if (!document) return;
  for (const schema of STORAGE_SCHEMAS) {
    const value = valueAt(document.value, schema.at);
    if (typeof value === 'string') yield { schema, document, pointer: value, file: fileAt(document, value) };
    else if (typeof value === 'object' && value !== null) yield { schema, document };
  }
}

export const storageFilesOf = (located: LocatedActor): string[] =>
  [...declaredSchemas(located)].flatMap(({ file }) => file ?? []);

export function storageProblemsOf(located: LocatedActor): ReadProblem[] {
  const problems: ReadProblem[] = [];
  for (const { schema, document: definition, pointer, file } of declaredSchemas(located)) {
    if (pointer !== undefined && !file) {
      problems.push(missingFile(definition, schema.at, pointer));
      continue;
    }
    const [document, at] = file ? [readOrReport(file, problems), []] : [definition, schema.at];
    const defect = document && storageDefect(schema, valueAt(document.value, at));
    if (!defect) continue;
    const location = locator(document)([...at, ...defect.path]);
    problems.push(readProblem({ code: 'storage-schema', schema: schema.name, cause: defect.cause }, location));
  }
  return problems;
}
