import { basename, join, resolve } from 'node:path';
import {
  getDatasetSchemaValidator,
  getKeyValueStoreSchemaValidator,
  getOutputSchemaValidator,
} from '@apify/json_schemas';
import * as fc from 'fast-check';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { STORAGE_SCHEMAS, storageDefect } from '../../src/apify/storage-schemas.js';
import { valueAt } from '../../src/json/values.js';
import { errorsOf, reportsAt } from '../support/checking.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const datasetOf = (type) => ({
  actorSpecification: 1,
  fields: { type: 'object', properties: { name: { type } } },
  views: { all: { title: 'All', transformation: { fields: ['name'] }, display: { component: 'table' } } },
});
const output = { actorOutputSchemaVersion: 1, properties: { rows: { type: 'string', template: '{{links}}' } } };
const store = { actorKeyValueStoreSchemaVersion: 1, title: 'Files', collections: { shots: { keyPrefix: 'shot-' } } };

test.each([
  ['sound schemas', datasetOf('string'), output, store, []],
  [
    'a fault in each',
    datasetOf('text'),
    { properties: output.properties },
    './gone.json',
    [
      /^dataset.json:7: The dataset schema is not valid: \/fields\/properties\/name\/type must be equal to .*string/,
      /^actor.json:\d+: The output schema is not valid: .*actorOutputSchemaVersion/,
      /^actor.json:\d+: "storages.keyValueStore" points to ".\/gone.json"/,
    ],
  ],
])('%s get the verdicts of `apify validate-schema`', async (_, dataset, output, keyValueStore, expected) => {
  const definition = { output, storages: { dataset: './dataset.json', keyValueStore } };
  const folder = folderWith({ ...actorFiles('a', inputSchema({}), definition), 'a/.actor/dataset.json': dataset });
  const env = { HOME: folder, APIFY_CLI_DISABLE_TELEMETRY: '1', APIFY_CLI_SKIP_UPDATE_CHECK: '1' };
  const real = await x(resolve('node_modules/.bin/apify'), ['validate-schema'], {
    nodeOptions: { cwd: join(folder, 'a'), env },
  });
  expect(real.stderr.match(/schema is valid/g)).toHaveLength(4 - expected.length);

  const [report] = await reportsAt(folder);
  const errors = errorsOf(report).map(
    ({ location, message }) => `${basename(location.file)}:${location.line}: ${message}`,
  );
  expect(errors).toEqual(expected.map((words) => expect.stringMatching(words)));
  expect(report.calls.length).toBeGreaterThan(0);
});

const pathsIn = (value) =>
  typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
    : [];

test.each([
  [0, datasetOf('string'), getDatasetSchemaValidator],
  [1, output, getOutputSchemaValidator],
  [2, store, getKeyValueStoreSchemaValidator],
])("precompiled schema %i agrees with Apify's validator on random edits", async (at, sound, validator) => {
  const validate = validator();
  const edits = fc.tuple(
    fc.constantFrom(...pathsIn(sound)),
    fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }),
  );
  await fc.assert(
    fc.property(edits, ([path, value]) => {
      const edited = structuredClone(sound);
      valueAt(edited, path.slice(0, -1))[path.at(-1)] = value;
      const schema = JSON.parse(JSON.stringify(edited));
      expect(storageDefect(STORAGE_SCHEMAS[at], schema) === undefined).toBe(validate(schema));
    }),
    { seed: 1, numRuns: 500 },
  );
});
