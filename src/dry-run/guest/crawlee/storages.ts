import { asyncNothing, type Fn, isObject, nothing, type Options, optionsIn, parse, stringify } from '../host.js';
import { holdsInput, readInput } from '../input.js';
import { callService } from '../network.js';
import { addOnce, addRow, MOST_ROWS, trace } from '../trace.js';
import { isUnknown, noteGuess, withGaps } from '../unknown.js';
import { argumentError, expectType } from './arguments.js';

/** The id of another Actor's run, and of its storages. */
export const OTHER_RUN_ID = 'other-run';
const DEFAULT = 'default';
const KEY = /^[a-zA-Z0-9!\-_.'()]{1,256}$/;

/** Gives the same storage for the same name, as the platform does. */
export function opener<Storage>(create: (name: string) => Storage): (name?: unknown) => Storage {
  const opened = new Map<string, Storage>();
  return (given) => {
    const name = String(given || DEFAULT);
    if (!opened.has(name)) opened.set(name, create(name));
    return opened.get(name) as Storage;
  };
}

/** A storage that the input names is an upstream. Any other may hold what earlier runs left there. */
async function readStored(kind: string, name: string, key?: unknown): Promise<void> {
  if (name === DEFAULT) return;

  if (name === OTHER_RUN_ID || holdsInput(name)) await callService(`apify:${kind}/${name}`, key);
  else noteGuess(`the ${kind} "${name}"`, 'value');
}

const datasetNamed = opener((name) => {
  const items: unknown[] = name === DEFAULT ? trace.rows : [];
  async function read(): Promise<unknown[]> {
    await readStored('dataset', name);
    return parse(stringify(items));
  }
  return withGaps('Dataset', {
    id: name,
    datasetId: name,
    name,
    async pushData(data: unknown) {
      expectType(data, 'object', 'data');
      for (const row of [data].flat()) {
        if (!isUnknown(row) && (!isObject(row) || Array.isArray(row))) {
          throw new Error('Data item is not an object. You can push only objects into a dataset.');
        }
        const saved = parse(stringify(row));
        if (name === DEFAULT) addRow(saved);
        else if (items.length < MOST_ROWS) items.push(saved);
      }
    },
    async getData({ offset = 0, limit = MOST_ROWS } = {}) {
      const page = (await read()).slice(offset, offset + limit);
      return { items: page, total: items.length, count: page.length, offset, limit };
    },
    getInfo: async () => ({ id: name, name, itemCount: (await read()).length, cleanItemCount: items.length }),
    export: read,
    async forEach(visit: Fn) {
      for (const [at, item] of (await read()).entries()) await visit(item, at);
    },
    map: async (change: Fn) => Promise.all((await read()).map(change)),
    reduce: async (add: Fn, start: unknown) => (await read()).reduce((sum, item) => add(sum, item), start),
    exportToJSON: (key: string) => setValue(key, items),
    exportToCSV: (key: string) => setValue(key, ''),
    drop: asyncNothing,
  });
});

function expectKey(key: unknown): asserts key is string {
  expectType(key, 'string', 'key');
  if (key === '') throw argumentError('Expected string `key` to not be empty');
}

const storeNamed = opener((name) => {
  const values = new Map<string, unknown>();
  async function getValue(key: unknown, fallback: unknown = null) {
    expectKey(key);
    if (values.has(key)) return values.get(key);
    if (name === DEFAULT && key === 'INPUT') return readInput();
    await readStored('key-value store', name, key);
    return fallback;
  }
  return withGaps('KeyValueStore', {
    id: name,
    storeId: name,
    name,
    getValue,
    async setValue(key: unknown, value: unknown, options?: unknown) {
      expectKey(key);
      if (!KEY.test(key) && !key.includes('[')) {
        throw argumentError(
          `The "key" argument must be at most 256 characters long and only contain the following characters: a-zA-Z0-9!-_.'()`,
        );
      }
      if (value === null) return void values.delete(key);
      values.set(key, optionsIn(options).contentType || value === undefined ? value : parse(stringify(value)));
      if (name === DEFAULT) addOnce(trace.records, key);
    },
    async getAutoSavedValue(key: string, fallback: Options = {}) {
      if (!values.has(key)) values.set(key, fallback);
      return values.get(key);
    },
    recordExists: async (key: string) => (await getValue(key)) !== null,
    async forEachKey(visit: Fn) {
      await readStored('key-value store', name);
      for (const [at, key] of [...values.keys()].entries()) await visit(key, at, { size: 0 });
    },
    getPublicUrl: (key: string) => `https://api.apify.com/v2/key-value-stores/${name}/records/${key}`,
    drop: asyncNothing,
    clearCache: nothing,
  });
});

export const openDataset = async (name?: unknown) => datasetNamed(name);
export const openKeyValueStore = async (name?: unknown) => storeNamed(name);
export const pushData = async (data: unknown, name?: unknown) => datasetNamed(name).pushData(data);
export const getValue = async (key: unknown, fallback?: unknown) => storeNamed().getValue(key, fallback);
export const setValue = async (key: unknown, value: unknown, options?: unknown): Promise<void> =>
  storeNamed().setValue(key, value, options);
export const useState = async (key = 'CRAWLEE_STATE', fallback?: Options) =>
  storeNamed().getAutoSavedValue(key, fallback);

const onDefaultDataset = (method: 'getData' | 'exportToJSON' | 'exportToCSV') => async (argument: never) =>
  datasetNamed()[method](argument);

export const storageClasses = () => ({
  Dataset: withGaps('Dataset', {
    open: openDataset,
    pushData: (data: unknown) => pushData(data),
    getData: onDefaultDataset('getData'),
    exportToJSON: onDefaultDataset('exportToJSON'),
    exportToCSV: onDefaultDataset('exportToCSV'),
  }),
  KeyValueStore: withGaps('KeyValueStore', {
    open: openKeyValueStore,
    getInput: readInput,
    getValue,
    setValue,
    getAutoSavedValue: useState,
    recordExists: async (key: string) => (await getValue(key)) !== null,
  }),
});
