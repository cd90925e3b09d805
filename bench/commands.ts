// The other offline commands, each report format and the library, on small and large inputs.
import { resolve } from 'node:path';
import { check, listTool, loadTargets, simulateCall } from '../src/index.js';
import { manyActors, ORIGIN, writeActors } from './folders.js';
import { CLI, median, node, peakMegabytes, sideBySide, timed } from './timing.js';

const ONE = resolve('examples/vehicle-lookup');
const [hundred, many] = [writeActors('100', manyActors(100)), writeActors('10000', manyActors(10_000))];
const running =
  (...args: string[]) =>
  () =>
    node(CLI, ...args);

console.log('One Actor, in ms, median of 5');
console.table(
  await sideBySide(5, {
    show: running('show', ONE),
    call: running('call', ONE, '--args', '{}'),
    explain: running('explain', 'dotted-field'),
    'guard init': running('guard', 'init', ONE),
  }),
);

const FORMATS = ['json', 'csv', 'html', 'sarif', 'junit', 'markdown'].map((format) => `check --format ${format}`);
const rows = [];
for (const command of [...FORMATS, 'check --out out', 'check --host all', 'fix --subjects ask']) {
  const words = command.split(' ');
  const small = await sideBySide(3, { '1, ms': running(...words, ONE), '100, ms': running(...words, hundred) });
  let peak: number | undefined;
  const ms = await timed(() => {
    peak = peakMegabytes(CLI, ...words, many) ?? void node(CLI, ...words, many);
  });
  rows.push({ command, ...small, '10,000, s': Number((ms / 1000).toFixed(1)), '10,000, MB': peak });
}
console.log(`By the number of Actors (${ORIGIN}). The largest is timed once, and the others are medians of 3`);
console.table(rows);

const microseconds = async (work: (actor: Parameters<typeof listTool>[0]) => unknown) => {
  const times = [];
  for (const actor of manyActors(1000)) times.push(await timed(() => work(actor)));
  return Math.round(median(times) * 1000);
};
console.log('The library, in a running process');
console.table({
  'listTool, µs for a new Actor': await microseconds(listTool),
  'simulateCall, µs for a new Actor': await microseconds((actor) => simulateCall(actor, {})),
  'check, µs for a new Actor': await microseconds((actor) => check([actor])),
  'loadTargets and check, ms for 10,000': Math.round(await timed(async () => check(await loadTargets(many)))),
});
