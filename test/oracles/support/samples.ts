import { join } from 'node:path';
import * as fc from 'fast-check';
import { loadTargets } from '../../../src/index.ts';
import { anyJsonSchema } from '../../hosts/generators.ts';
import { asTarget, checked } from '../../hosts/support.ts';
import { CORPUS } from '../../support/fixtures.ts';
import { anySchema } from '../../support/generators.ts';

export const asTargets = (schemas) =>
  schemas.map((inputSchema, n) => asTarget({ name: `tool-${n}.v1`, description: 'A tool.', inputSchema }));

/** By name, the targets that each host is tried on. */
export const SAMPLES = Object.entries({
  'the corpus': () => loadTargets([join(CORPUS, 'actors')]),
  'generated Actors': async () =>
    (await fc.sample(anySchema, { numRuns: 500 })).map((schema, n) => ({ name: `u/a-${n}`, description: '', schema })),
  'generated JSON Schemas': async () => asTargets(await fc.sample(anyJsonSchema, { numRuns: 2000 })),
});

/** Each tool as it is sent, with its report and the profile's view of it. */
export async function predictions(targets, host) {
  const made = [];
  for (const target of targets) {
    const report = await checked(target, [host]);
    const tool = report.tool ?? target.tool;
    if (tool) made.push(JSON.parse(JSON.stringify({ tool, report, view: report.hosts[0] })));
  }
  return made;
}

/** Prints the counts that docs/hosts.md gives. */
export function tally(host, sample, made) {
  const count = (verdict) => made.filter(({ view }) => view.verdict === verdict).length;
  console.log(`${host}, ${sample}: ${made.length} tools, ${count('rejects')} rejected, ${count('hides')} with hides`);
}
