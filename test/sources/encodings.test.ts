import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadReport } from '../../src/config/saved-report.js';
import { check, loadConfig } from '../../src/index.js';
import { actorWith, errorsOf, reportsAt } from '../support/checking.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const marked = (value) => `\ufeff${JSON.stringify(value, null, 2).replaceAll('\n', '\r\n')}`;

describe.each([
  ['UTF-8', (value) => Buffer.from(marked(value))],
  ['UTF-16LE', (value) => Buffer.from(marked(value), 'utf16le')],
  ['UTF-16BE', (value) => Buffer.from(marked(value), 'utf16le').swap16()],
])('in %s with a byte order mark', (encoding, encode) => {
  const saved = (value) => join(folderWith({ 'file.json': encode(value) }), 'file.json');

  test('a config, a baseline and a listing are read', async () => {
    const config = { targets: { a: { samples: { city: 'Tromsø 🌧' } } } };
    expect(await loadConfig(saved(config))).toEqual(config);
    const report = await check([actorWith({ q: { default: 'é' } })]);
    expect(loadReport(saved(report))).toEqual(JSON.parse(JSON.stringify(report)));
    const tool = { name: 'find', description: 'Finds a café.', inputSchema: { type: 'object' } };
    expect(await reportsAt(saved({ tools: [tool] }))).toMatchObject([{ kind: 'tool', tool }]);
  });

  test('a schema is an error unless Apify can read it', async () => {
    const reports = await reportsAt([folderWith(actorFiles('a', encode(inputSchema({})))), saved(inputSchema({}))]);
    const expected = encoding === 'UTF-8' ? [] : [{ data: { code: 'utf-16' } }];
    expect(reports.map(errorsOf)).toMatchObject([expected, expected]);
  });
});
