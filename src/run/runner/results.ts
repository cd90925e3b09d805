import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Charge } from '../../core/run.js';
import { parseExact } from '../../json/exact.js';
import { isObject } from '../../json/values.js';
import { megabytes } from '../../system/limits.js';
import type { HookEvent } from '../preload/protocol.js';
import type { Workspace } from './workspace.js';

const OUTPUT_CAPS = { logBytes: 16 * 2 ** 20, rows: 50_000, rowBytes: 64 * 2 ** 20 } as const;

const PER_ROW_EVENT = 'apify-default-dataset-item';
/** The SDKs' line, and the one that a crawler ends with. It is read where no hook saw the SDK. */
const STATUS_LINE = /\[(?:Terminal s|S)tatus message\]: (.*)$|Crawler: (.*) \{"terminal":true\}$/gm;

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

function itemFiles({ storage }: Workspace, dataset: string): string[] {
  const folder = join(storage, 'datasets', dataset);
  const names = namesIn(folder).filter((name) => /^\d+\.json$/.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** Makes a function that says which cap a run's output has gone past, if any. */
export function excessOutput(workspace: Workspace): () => string | undefined {
  const sizes = new Map<string, number>();
  return () => {
    if (sizeOf(workspace.logFile) > OUTPUT_CAPS.logBytes) return `${megabytes(OUTPUT_CAPS.logBytes)} of log`;
    const files = itemFiles(workspace, 'default');
    if (files.length > OUTPUT_CAPS.rows) return `${OUTPUT_CAPS.rows} rows`;
    for (const file of files) if (!sizes.get(file)) sizes.set(file, sizeOf(file));
    const bytes = [...sizes.values()].reduce((sum, size) => sum + size, sizeOf(workspace.eventsFile));
    return bytes > OUTPUT_CAPS.rowBytes ? `${megabytes(OUTPUT_CAPS.rowBytes)} of rows` : undefined;
  };
}

/** A run that was ended may have left its last item half written. */
function parsedOrNone(text: string, isExact: boolean): unknown[] {
  try {
    return [isExact ? parseExact(text) : JSON.parse(text)];
  } catch {
    return [];
  }
}

export const readItems = (workspace: Workspace, dataset: string, isExact = false): unknown[] =>
  itemFiles(workspace, dataset).flatMap((file) => parsedOrNone(readFileSync(file, 'utf8'), isExact));

export function readEvents({ eventsFile }: Workspace, isExact = false): HookEvent[] {
  const lines = existsSync(eventsFile) ? readFileSync(eventsFile, 'utf8').split('\n') : [];
  return lines.flatMap((line) => parsedOrNone(line, isExact)).filter(isObject) as unknown as HookEvent[];
}

export const eventsOf = <Kind extends HookEvent['kind']>(events: HookEvent[], kind: Kind) =>
  events.filter((event): event is Extract<HookEvent, { kind: Kind }> => event.kind === kind);

/** The keys of what the Actor itself saved in its key-value store. */
export function readRecords({ storage }: Workspace, events: HookEvent[]): string[] {
  const files = namesIn(join(storage, 'key_value_stores', 'default')).filter((name) => !name.includes('__metadata__'));
  const keys = [
    ...files.map((name) => name.replace(/\.\w+$/, '')),
    ...eventsOf(events, 'record').map(({ key }) => key),
  ];
  return [...new Set(keys)].filter((key) => !/^(INPUT$|SDK_|__|CRAWLEE_STATE)/.test(key));
}

/** The log as plain text. Its paths are those of the copy. */
export function readLog({ logFile }: Workspace): string {
  const descriptor = openSync(logFile, 'a+');
  const { size } = fstatSync(descriptor);
  const end = Buffer.alloc(Math.min(size, OUTPUT_CAPS.logBytes));
  readSync(descriptor, end, 0, end.length, size - end.length);
  closeSync(descriptor);
  return stripVTControlCharacters(end.toString());
}

/** A text with its paths as they are in the Actor's folder, so that no run differs by its temporary one. */
export const withOwnPaths = (text: string, { cwd, files }: Workspace): string =>
  text
    // A compiled entry is named after its source.
    .replace(/\.firstcall\.[cm]js\b/g, '')
    .replaceAll(`${pathToFileURL(cwd)}/`, './')
    .replaceAll(cwd + sep, './')
    .replaceAll(files, '');

export function statusMessageIn(log: string): string | undefined {
  const lines = log.split(/\r?\n/).filter((line) => /tatus message\]: |"terminal":true/.test(line));
  const [, own, crawlers] = [...(lines.at(-1) ?? '').matchAll(STATUS_LINE)][0] ?? [];
  return (own ?? crawlers)?.trim() || undefined;
}

/** What the SDK logged, in the spelling of either language, and what the platform would add for each row. */
export function readCharges(
  workspace: Workspace,
  events: HookEvent[],
  prices: ReadonlyMap<string, number>,
  rowCount: number,
): Charge[] {
  const logged = ['charging_log', 'charging-log']
    .flatMap((dataset) => readItems(workspace, dataset))
    .filter(isObject)
    .map((entry) => ({
      event: String(entry.eventName ?? entry.event_name),
      count: entry.chargedCount ?? entry.charged_count,
    }));
  const counts = new Map<string, number>();
  for (const { event, count } of [...logged, ...eventsOf(events, 'charge')])
    counts.set(event, (counts.get(event) ?? 0) + Number(count));
  counts.set(PER_ROW_EVENT, prices.has(PER_ROW_EVENT) ? rowCount : 0);
  return [...counts]
    .filter(([, count]) => count > 0)
    .map(([event, count]) => ({ event, count, priceUsd: prices.get(event) }));
}
