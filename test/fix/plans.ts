import { actorFromSchema, applyFix, loadTargets, planFixes, simulateCall } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';

export async function plansAt(folder, options = {}) {
  const plans = [];
  for await (const plan of planFixes(await loadTargets(folder), options)) plans.push(plan);
  return plans;
}

/** Writes the repairs, and gives the plans that had any. */
export async function fixAll(folder, options = {}) {
  const plans = await plansAt(folder, options);
  plans.forEach(applyFix);
  return plans.filter(({ before, after }) => before !== after);
}

/** The plan for one Actor's files, with the repaired schema and what it accepts. */
export async function planFor(files, options = {}) {
  const folder = folderWith(files);
  const [plan] = await plansAt(folder, options);
  const schema = JSON.parse(plan.after);
  const accepts = (args) => simulateCall(actorFromSchema(schema, { name: 'me/a' }), args).verdict === 'accepted';
  const reasons = plan.skipped.map(({ field, reason }) => `${field} ${reason}`).join('\n');
  return { ...plan, ...schema, plan, folder, accepts, reasons, isUnchanged: plan.after === plan.before };
}
