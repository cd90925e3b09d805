import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { patchWithoutSecrets } from '../../src/secrets/patch.js';
import { folderWith } from '../support/fixtures.js';
import { randomText } from './support.js';

const KEY = randomText('patch');
const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const schema = (description = 'Käse', more = {}) => ({
  filler: 'word '.repeat(20_000),
  title: 'Old',
  one: 1,
  two: 2,
  description,
  default: KEY,
  three: 3,
  ...more,
});
const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;

function binaryPart(patch) {
  const digits = (patch.split(/^delta \d+\n/m)[1] ?? '').replace(/^.|\n/gm, '');
  const words = (digits.match(/.{5}/g) ?? []).map((word) =>
    [...word].reduce((sum, char) => sum * 85 + BASE85.indexOf(char), 0),
  );
  return digits && inflateSync(Buffer.from(Uint32Array.from(words).buffer).swap32()).toString();
}

test.each([
  ['three lines away', pretty, schema('Käse', { one: 9 }), false],
  ['on the next line', pretty, schema('Käse, at most 5'), true],
  ['moved', pretty, { ...schema(), default: undefined, prefill: KEY }, true],
  ['on the only line', JSON.stringify, schema('new '.repeat(99)), true],
  ['in a file with a BOM and CRLF', (value) => `\ufeff${pretty(value).replaceAll('\n', '\r\n')}`, schema('new'), true],
])('with a key %s, git applies the patch, which does not hold the key', (_, write, changed, isBinary) => {
  const [before, after] = [write(schema()), write(changed)];
  const patch = patchWithoutSecrets('my actor/input.json', before, after, [KEY]);
  expect(patch.includes('GIT binary patch')).toBe(isBinary);
  expect(patch + binaryPart(patch)).not.toContain(KEY.slice(0, 8));
  const cwd = folderWith({ 'my actor/input.json': before });
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: `Some words\n${patch}More words\n` });
  expect(readFileSync(join(cwd, 'my actor/input.json'), 'utf8')).toBe(after);
});
