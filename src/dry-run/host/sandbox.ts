import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { BLANK_STATE, type Call, SCRIPTS, type Setting, type Trace } from '../protocol.js';
import type { Bundle } from './bundle.js';
import { inUtc, Machine, OverLimit, ScriptError, type Snapshot } from './machine.js';
import type { Repository } from './repository.js';

/** The states that are kept, of all Actors together. One that is dropped is made again when it is needed. */
const MOST_SNAPSHOT_BYTES = 48 * 2 ** 20;

export interface Program {
  /** Names the bundle and the setting together. */
  key: string;
  bundle: Bundle;
  setting: Setting;
  repository: Repository;
}

export interface Outcome {
  trace: Trace;
  steps: number;
  /** The run ended before it needed its call. */
  isForAnyCall: boolean;
}

const sandboxFile = (name: string) => readFileSync(new URL(`sandbox/${name}`, import.meta.url));

/** The build evaluates the stand-ins once, and saves that state. */
const blank: Snapshot = deserialize(sandboxFile(BLANK_STATE));

let starting: Promise<Machine> | undefined;
const snapshots = new Map<string, Snapshot>();

const machineOfThread = () => (starting ??= Machine.start(sandboxFile('quickjs.wasm')));

let names: ReadonlySet<string> | undefined;

export async function standInNames(): Promise<ReadonlySet<string>> {
  if (!names) {
    const machine = await machineOfThread();
    machine.restore(blank);
    names = new Set(machine.command('standInNames'));
  }
  return names;
}

function keep(key: string, snapshot: Snapshot): void {
  snapshots.delete(key);
  snapshots.set(key, snapshot);
  let bytes = [...snapshots.values()].reduce((sum, { heap }) => sum + heap.length, 0);
  for (const [oldest, { heap }] of snapshots) {
    if (bytes <= MOST_SNAPSHOT_BYTES || oldest === key) break;
    snapshots.delete(oldest);
    bytes -= heap.length;
  }
}

export function forget(keyPrefix: string): void {
  for (const key of snapshots.keys()) if (key.startsWith(keyPrefix)) snapshots.delete(key);
}

function withLibraries(machine: Machine, libraries: string[]): Snapshot {
  if (libraries.length === 0) return blank;
  const key = libraries.join();
  let snapshot = snapshots.get(key);
  if (!snapshot) {
    machine.restore(withLibraries(machine, libraries.slice(0, -1)));
    machine.evaluate(String(sandboxFile(`${libraries.at(-1)}.js`)), SCRIPTS.library);
    snapshot = machine.snapshot();
  }
  keep(key, snapshot);
  return snapshot;
}

function traceOn(machine: Machine, { key, bundle, setting, repository }: Program, call: Call): Outcome {
  const ready = snapshots.get(key);
  machine.restore(ready ?? withLibraries(machine, bundle.libraries), repository);
  if (!ready) {
    machine.command('setUp', setting);
    machine.evaluate(bundle.script, SCRIPTS.actor);
    const ended = machine.run();
    if (ended) return { trace: ended, steps: machine.steps, isForAnyCall: true };
    keep(key, machine.snapshot());
    // Each call gets the same number of steps, whether or not it was the first.
    machine.restore(snapshots.get(key) as Snapshot, repository);
  }
  machine.command('begin', call);
  return { trace: machine.run() as Trace, steps: machine.steps, isForAnyCall: false };
}

/** Runs one call, from the state in which the program first needed it. Throws `OverLimit` or `ScriptError`. */
export async function traceOf(program: Program, call: Call): Promise<Outcome> {
  const machine = await machineOfThread();
  try {
    return inUtc(() => traceOn(machine, program, call));
  } catch (error) {
    if (error instanceof OverLimit || error instanceof ScriptError) throw error;
    // Any other error unwound the WebAssembly from outside, which spoils it.
    starting = undefined;
    snapshots.clear();
    throw error instanceof RangeError ? new OverLimit('depth') : new ScriptError(String(error));
  }
}
