import { actorFromSchema } from '../apify/actor.js';
import { sizeDefect } from '../apify/defects.js';
import type { Target } from '../core/target.js';
import { locator } from '../json/document.js';
import { valueAt } from '../json/values.js';
import { displayPath } from '../system/paths.js';
import { type LocatedActor, readOrReport, schemaFileOf } from './schema-location.js';

export const DEFAULT_OWNER = 'user';

export function readActor(located: LocatedActor, owner = DEFAULT_OWNER): Target {
  const { folder, definition, schema } = located;
  const name = `${owner}/${located.name}`;
  const problems = [...located.problems];
  const file = schemaFileOf(located) ?? located.definitionFile;
  const path = file && displayPath(file);

  const document = schema && ('file' in schema ? readOrReport(schema.file, problems) : schema.document);
  if (!document && (schema || located.isLost)) return { kind: 'unreadable', name, path, problems };

  const source = document && { document, at: 'key' in schema ? [schema.key] : [] };
  const oversize = source?.at.length === 0 ? sizeDefect(Buffer.byteLength(source.document.text)) : undefined;
  if (oversize && document) {
    problems.push({
      rule: 'invalid-schema',
      message: `${oversize.message}.`,
      advice: 'Shorten the schema.',
      location: locator(document)([]),
    });
  }
  const description = typeof definition?.description === 'string' ? definition.description : undefined;
  const actor = actorFromSchema(source && valueAt(source.document.value, source.at), { name, description });
  return { kind: 'actor', name, path, source, problems, actor, folder, definition };
}
