import { clip } from '../text/words.js';

export const sourceDoubts = {
  'no-such-path': () => 'there is no such file or folder',
  'no-actor': () => 'it holds no Actor (no .actor/actor.json and no INPUT_SCHEMA.json)',
  'no-match': () => 'it matches no Actor, schema or listing',
  'no-tools': () => 'it lists no tools',
  'unreadable-folder': ({ cause }: { cause: string }) => `the folder cannot be read: ${cause}`,
  'unreadable-file': ({ reason, line, column }: { reason: string; line: number; column: number }) =>
    line + column > 2 ? `${reason} (line ${line}, column ${column})` : reason,
  'error-reply': ({ message }: { message: string }) => `it is an error reply, and no listing: ${clip(message, 200)}`,
  'more-pages': () =>
    'it has a "nextCursor", so it is only one page of the listing; `firstcall live --save` saves them all',
  'schema-too-large': () => 'the schema is too large to validate with, or refers to itself without end',
  'slow-pattern': ({ field }: { field?: string }) =>
    `${field === undefined ? 'a pattern' : `the pattern of "${field}"`} takes too long to match`,
};
