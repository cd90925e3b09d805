// Writes schemas/ from the formats that the code reads. Run it after a format changes: a test compares the two.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { configFormat } from '../src/config/format.js';
import { policyFormat } from '../src/guard/policy-format.js';

const FORMATS: Record<string, z.ZodType> = { config: configFormat, policy: policyFormat };

const folder = process.argv[2] ?? 'schemas';
mkdirSync(folder, { recursive: true });
for (const [name, format] of Object.entries(FORMATS)) {
  // Editors know draft-07 best.
  const schema = z.toJSONSchema(format, { target: 'draft-7', io: 'input' });
  writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
