// What the host profiles cost for each Actor.
import { examineTarget } from '../src/check.js';
import { describeHosts } from '../src/hosts/index.js';
import { manyActors } from './folders.js';
import { median } from './timing.js';

const ROUNDS = 30;
const targets = [...manyActors(200)];

function medianMicroseconds(hosts: string[]): number {
  const examinations = targets.map((target) => examineTarget(target, { config: { hosts } }));
  const rounds = Array.from({ length: ROUNDS }, () => {
    // A copy each time, because what is worked out for an examination is kept.
    const fresh = examinations.map((one) => ({ ...one }));
    const start = performance.now();
    for (const examination of fresh) describeHosts(examination);
    return ((performance.now() - start) * 1000) / fresh.length;
  });
  return Math.round(median(rounds));
}

console.table({
  'no --host': { actors: targets.length, 'µs per Actor': medianMicroseconds([]) },
  '--host all': { actors: targets.length, 'µs per Actor': medianMicroseconds(['all']) },
});
