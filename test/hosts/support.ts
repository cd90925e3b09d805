import { check } from '../../src/index.ts';
import { toolTargets } from '../../src/sources/listing.ts';
import { inputSchema } from '../support/fixtures.ts';

export const actor = (fields, root = {}) => ({
  name: 'user/actor',
  description: '',
  schema: inputSchema(fields, root),
});

export const asTarget = (entry) => toolTargets([entry])[0];

export const tool = (properties, root = {}, about = {}) =>
  asTarget({ name: 'find', description: 'Finds.', inputSchema: { type: 'object', properties, ...root }, ...about });

export async function checked(target, hosts = ['all'], config = {}) {
  return (await check([target], { config: { hosts, ...config } })).targets[0];
}

export const findingsOf = (report, rule) => report.findings.filter((finding) => finding.rule === rule);

/** One host's view of a target, with the findings that carry its name. */
export async function inHost(host, target) {
  const report = await checked(target, [host]);
  const [view] = report.hosts;
  const findings = report.findings.filter((finding) => finding.host === host);
  return { report, view, schema: view.tool?.inputSchema, findings };
}
