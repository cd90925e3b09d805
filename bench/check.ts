// `firstcall check` beside `apify validate-schema`, as whole processes.
import { resolve } from 'node:path';
import { manyActors, ORIGIN, SCHEMA_FILE, wideActor, writeActors } from './folders.js';
import { binary, CLI, node, peakMegabytes, sideBySide } from './timing.js';

const ROUNDS = 5;
const ONE = resolve('examples/vehicle-lookup');
const checking = (folder: string) => () => node(CLI, 'check', folder);
const largest = writeActors('10000', manyActors(10_000));

const times = await sideBySide(ROUNDS, {
  T: () => node(binary('apify'), 'validate-schema', resolve(ONE, SCHEMA_FILE)),
  'node alone': () => node('-e', ''),
  '1 Actor': checking(ONE),
  '100 Actors': checking(writeActors('100', manyActors(100))),
  '1,000 Actors': checking(writeActors('1000', manyActors(1000))),
  '10,000 Actors': checking(largest),
  '100 fields': checking(writeActors('narrow', [wideActor(100)])),
  '1,000 fields': checking(writeActors('wide', [wideActor(1000)])),
});

const { T } = times;
const goals: Record<string, number> = {
  '1 Actor': T / 8,
  '100 Actors': T / 4,
  '10,000 Actors': Math.min(3 * T, 11 * times['1,000 Actors']),
  '1,000 fields': 11 * times['100 fields'],
};
const rows = Object.entries(times).map(([what, ms]) => {
  const goal = goals[what];
  return { what, ms, 'in T': Number((ms / T).toFixed(3)), ...(goal && { goal: Math.round(goal), met: ms <= goal }) };
});
console.log(`check on ${ORIGIN}, median of ${ROUNDS}`);
console.table(rows);
console.log(`Peak memory for 10,000 Actors: ${peakMegabytes(CLI, 'check', largest)} MB`);
