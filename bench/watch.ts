// From a schema's save to the end of the answer of `check --watch`.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { manyActors, SCHEMA_FILE, writeActors } from './folders.js';
import { CLI, median, sized, timed } from './timing.js';

const SAVES = 15;

async function measure(actors: number, name: string) {
  const folder = writeActors(String(actors), manyActors(actors));
  const child = spawn(process.execPath, [CLI, 'check', '--watch', folder], { stdio: ['ignore', 'ignore', 'pipe'] });
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
  async function answered(): Promise<void> {
    const { value, done } = await lines.next();
    if (done) throw new Error('The watch has ended.');
    if (!value.startsWith('Watching')) await answered();
  }
  await answered();
  const times = [];
  for (let save = 0; save < SAVES; save++) {
    await sleep(100);
    const file = join(folder, String(save % actors), name);
    const text = `${readFileSync(file, 'utf8')}\n`;
    times.push(await timed(() => Promise.all([answered(), writeFileSync(file, text)])));
  }
  child.kill('SIGKILL');
  return { actors, saved: name, 'median, ms': Math.round(median(times)), 'worst, ms': Math.round(Math.max(...times)) };
}

const rows = [];
for (const actors of [1, 100, 10_000])
  for (const name of [SCHEMA_FILE, '.actor/actor.json']) rows.push(await measure(sized(actors), name));
console.table(rows);
