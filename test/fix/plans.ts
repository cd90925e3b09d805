import { applyFix, loadTargets, planFixes } from '../../src/index.js';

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
