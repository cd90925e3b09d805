// These files repeat what the code says. `npm run refresh` writes them again.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { configFormat } from '../src/config/format.js';
import { policyFormat } from '../src/guard/policy-format.js';
import { rules } from '../src/rules/index.js';

test.each(Object.entries({ config: configFormat, policy: policyFormat }))(
  'the %s schema is current',
  async (name, format) => {
    // Editors know draft-07 best.
    const schema = z.toJSONSchema(format, { target: 'draft-7', io: 'input' });
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.schema.json`);
  },
);

test('the list of rules is current', async () => {
  const rows = Object.entries(rules).map(
    ([id, { severity, summary }]) => `| [${id}](rules/${id}.md) | ${severity} | ${summary} |\n`,
  );
  const [prose] = readFileSync('docs/rules.md', 'utf8').split(/^(?=\| \[)/m);
  await expect(prose + rows.join('')).toMatchFileSnapshot('../docs/rules.md');
});
