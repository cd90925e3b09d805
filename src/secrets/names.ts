import { hasType, type Schema } from '../json/schema.js';
import { spaced } from '../text/words.js';

const CREDENTIAL =
  /\b(authorization|password|passwd|secret|token|cookies?|credentials?|(api|access|private|license) ?key)$/;

export const looksSecret = (name: string, schema: Schema): boolean =>
  schema.isSecret === true ||
  schema.format === 'password' ||
  (!hasType(schema, 'boolean') && CREDENTIAL.test(spaced(name)));
