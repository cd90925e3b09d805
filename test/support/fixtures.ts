import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with `actors/` and `broken/` in it. */
export const CORPUS = resolve(process.env.FIRSTCALL_CORPUS ?? 'test/corpus');

/** Root can give a file to anyone. Another user can give it only to one of their own groups. */
export const OTHER_OWNER =
  process.getuid?.() === 0
    ? { uid: 1234, gid: 4321 }
    : {
        uid: process.getuid?.() ?? 0,
        gid: process.getgroups?.().find((id) => id !== process.getgid()) ?? process.getgid?.() ?? 0,
      };

const EDITORS = { string: 'textfield', array: 'json', object: 'json' };

/** A field that Apify would build, from only the keywords that matter to a test. */
export function field(keywords = {}) {
  const type = keywords.type ?? 'string';
  const editor = keywords.enum ? 'select' : EDITORS[type];
  return { title: 'Field', description: 'A field.', type, ...(editor && { editor }), ...keywords };
}

export function inputSchema(fields, root = {}) {
  const properties = Object.fromEntries(Object.entries(fields).map(([name, keywords]) => [name, field(keywords)]));
  return { title: 'Input', type: 'object', schemaVersion: 1, properties, ...root };
}

/** The files of one Actor, for `folderWith`. */
export const actorFiles = (name, schema, definition = {}) => ({
  [`${name}/.actor/actor.json`]: {
    actorSpecification: 1,
    name,
    version: '0.1',
    input: './input_schema.json',
    ...definition,
  },
  [`${name}/.actor/input_schema.json`]: schema,
});

/** A temporary folder that lasts for one test. Contents that are neither text nor bytes are written as JSON. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'firstcall-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, path), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return folder;
}
