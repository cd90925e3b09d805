import { check } from '../../src/index.ts';
import { toolTarget } from '../../src/sources/listing.ts';
import { inputSchema } from '../support/fixtures.ts';

export const actor = (fields, root = {}) => ({
  name: 'user/actor',
  description: '',
  schema: inputSchema(fields, root),
});

export const tool = (properties, root = {}, about = {}) =>
  toolTarget(
    { name: 'find', description: 'Finds.', inputSchema: { type: 'object', properties, ...root }, ...about },
    0,
  );

export async function checked(target, hosts = ['all'], config = {}) {
  return (await check([target], { config: { hosts, ...config } })).targets[0];
}

export const findingsOf = (report, rule) => report.findings.filter((finding) => finding.rule === rule);
