// Compiles Apify's meta-schemas once here, so that no run of firstcall has to.
import { inputSchema } from '@apify/input_schema';
import { datasetSchema, keyValueStoreSchema, outputSchema } from '@apify/json_schemas';
import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import standalone from 'ajv/dist/standalone/index.js';
import { writeGenerated } from './generated.js';

/** Ajv's own module text, whose helpers it loads with `require` even for an ES module. */
const moduleOf = (ajv: Ajv, exports: Record<string, string>) =>
  standalone
    .default(ajv, exports)
    .replace(
      /const (\w+) = require\("([^"]+)"\)\.default;/g,
      'import $1Module from "$2.js";const $1 = $1Module.default ?? $1Module;',
    );

const { $id, definitions, ...root } = inputSchema;
const ajv = new Ajv2019({ strict: false, unicodeRegExp: false, inlineRefs: false, code: { source: true, esm: true } });
ajv.addSchema({ $id, definitions });
ajv.addSchema({ ...root, properties: { ...root.properties, properties: { type: 'object' } } }, 'root');

const parts = [
  { name: 'root', title: root.title, reference: 'root' },
  ...Object.entries(definitions)
    .map(([name, { title }]) => ({ name, title, reference: `${$id}#/definitions/${name}` }))
    .filter(({ title }) => !/^(Utils|Component):/.test(title)),
];
const code = moduleOf(ajv, Object.fromEntries(parts.map(({ name, reference }) => [name, reference])));
const table = parts.map(({ name, title }) => `${JSON.stringify(title)}: ${name}`).join(', ');

writeGenerated('meta-schema.js', `${code}\nexport const validatorsByTitle = { ${table} };\n`);
writeGenerated(
  'meta-schema.d.ts',
  "export const validatorsByTitle: Record<string, import('ajv').ValidateFunction | undefined>;\n",
);

const storages = { dataset: datasetSchema, output: outputSchema, keyValueStore: keyValueStoreSchema };
const storageAjv = new Ajv({ strict: false, validateFormats: false, code: { source: true, esm: true } });
for (const [name, schema] of Object.entries(storages)) storageAjv.addSchema(schema, name);
const names = Object.keys(storages);

writeGenerated('storage-schemas.js', moduleOf(storageAjv, Object.fromEntries(names.map((name) => [name, name]))));
writeGenerated(
  'storage-schemas.d.ts',
  names.map((name) => `export const ${name}: import('ajv').ValidateFunction;\n`).join(''),
);
