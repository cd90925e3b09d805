// Compiles Apify's meta-schema once here, so that no run of firstcall has to.
import { inputSchema } from '@apify/input_schema';
import { Ajv2019 } from 'ajv/dist/2019.js';
import standalone from 'ajv/dist/standalone/index.js';
import { writeGenerated } from './generated.js';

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
const code = standalone
  .default(ajv, Object.fromEntries(parts.map(({ name, reference }) => [name, reference])))
  .replace(
    /const (\w+) = require\("([^"]+)"\)\.default;/g,
    'import $1Module from "$2.js";const $1 = $1Module.default ?? $1Module;',
  );
const table = parts.map(({ name, title }) => `${JSON.stringify(title)}: ${name}`).join(', ');

writeGenerated('meta-schema.js', `${code}\nexport const validatorsByTitle = { ${table} };\n`);
writeGenerated(
  'meta-schema.d.ts',
  "export const validatorsByTitle: Record<string, import('ajv').ValidateFunction | undefined>;\n",
);
