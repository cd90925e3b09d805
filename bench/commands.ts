// The other offline commands, each report format and the library, on small and large inputs.
import { resolve } from 'node:path';
import { check, listTool, simulateCall } from '../src/index.js';
import { changedActors, manyActors, ORIGIN, writeActors } from './folders.js';
import { CLI, inLibrary, median, node, peakMegabytes, sideBySide, timed } from './timing.js';

const WITH_CODE = resolve('examples/job-search');
const running = (args: string[]) => () => node(...args);

console.log('One Actor with code, in ms, median of 5');
console.table(
  await sideBySide(5, {
    check: running([CLI, 'check', WITH_CODE]),
    'check --out': running([CLI, 'check', WITH_CODE, '--out', 'out']),
    diff: running([CLI, 'diff', WITH_CODE, WITH_CODE]),
    fix: running([CLI, 'fix', WITH_CODE]),
    show: running([CLI, 'show', WITH_CODE]),
    call: running([CLI, 'call', WITH_CODE, '--args', '{"query":"vet"}']),
    explain: running([CLI, 'explain', 'dotted-field']),
    'guard init': running([CLI, 'guard', 'init', WITH_CODE]),
  }),
);

const versions = (count: number) => ({
  before: writeActors(`${count}`, manyActors(count)),
  after: writeActors(`${count}-changed`, changedActors(count)),
});
const [one, hundred, many] = [versions(1), versions(100), versions(10_000)];

type Command = (folders: typeof one) => string[];
const inCli = (line: string): [string, Command] => [line, ({ before }) => [CLI, ...line.split(' '), before]];
const FORMATS = ['json', 'csv', 'html', 'sarif', 'junit', 'markdown'].map((format) => `check --format ${format}`);
const COMMANDS: [string, Command][] = [
  ...['check', ...FORMATS, 'check --out out', 'check --host all', 'fix', 'fix --subjects ask'].map(inCli),
  ['diff', ({ before, after }) => [CLI, 'diff', before, after]],
  ['library: check', ({ before }) => inLibrary('check', before)],
  ['library: planFixes', ({ before }) => inLibrary('fix', before)],
  ['library: diff', ({ before, after }) => inLibrary('diff', before, after)],
];

const rows = [];
for (const [command, argsFor] of COMMANDS) {
  const small = await sideBySide(3, { '1, ms': running(argsFor(one)), '100, ms': running(argsFor(hundred)) });
  let peak: number | undefined;
  const ms = await timed(() => {
    peak = peakMegabytes(...argsFor(many)) ?? void node(...argsFor(many));
  });
  rows.push({ command, ...small, '10,000, s': Number((ms / 1000).toFixed(1)), '10,000, MB': peak });
}
console.log(`By the number of schemas (${ORIGIN}). The largest is timed once, and the others are medians of 3`);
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
});
