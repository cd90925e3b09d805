// Small Actors written for these tests, some sound and some faulty. `npm run refresh` writes their reports again.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { endingOf } from '../../src/report/endings.js';
import { reportsAt } from '../support/checking.js';

// A copy outside this repository, where no import finds a package that happens to be installed here.
const copy = realpathSync(mkdtempSync(join(tmpdir(), 'firstcall-test-')));
afterAll(() => rmSync(copy, { recursive: true, force: true }));

function summarise(target, folder) {
  const { name, code, undetermined, fields, calls, findings } = target;
  const subjects = fields.filter(({ kind }) => kind === 'subject').map((field) => field.name);
  const endings = calls
    .filter(({ id }) => ['prefill', 'minimal'].includes(id))
    .map((call) => `${call.id} ${endingOf(call, target).label}`);
  const placeOf = (location) => (location ? `${relative(folder, location.file)}:${location.line}` : '');
  return [
    name,
    undetermined && `  could not tell: ${undetermined}`,
    code && `  code: ${code.checked ? 'checked' : code.reason}`,
    subjects.length > 0 && `  subjects: ${subjects.join(', ')}`,
    endings.length > 0 && `  calls: ${endings.join(', ')}`,
    ...findings.map(
      ({ severity, rule, location, message }) => `  ${severity} ${rule} ${placeOf(location)}\n    ${message}`,
    ),
  ].filter(Boolean);
}

const FOLDERS = [...readdirSync('test/corpus/actors').map((name) => [name, `actors/${name}`]), ['broken', 'broken']];

test.each(FOLDERS)('the report of %s', async (name, path) => {
  const folder = join(copy, name);
  mkdirSync(join(folder, '.git'), { recursive: true });
  cpSync(join('test/corpus', path), folder, { recursive: true });
  const lines = (await reportsAt(folder)).flatMap((target) => summarise(target, folder));
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(`reports/${name}.txt`);
});
