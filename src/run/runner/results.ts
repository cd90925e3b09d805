import { closeSync, existsSync, fstatSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Charge } from '../../core/run.js';
import { isObject } from '../../json/values.js';
import { megabytes } from '../../system/limits.js';
import type { PreloadEvent } from '../preload/protocol.js';
import type { Workspace } from './workspace.js';

const OUTPUT_CAPS = { logBytes: 16 * 2 ** 20, rows: 50_000, rowBytes: 64 * 2 ** 20 } as const;

const PER_ROW_EVENT = 'apify-default-dataset-item';
/** The SDKs' line, and the one that a crawler ends with. Locally, a status message exists nowhere else. */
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
    const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    return bytes > OUTPUT_CAPS.rowBytes ? `${megabytes(OUTPUT_CAPS.rowBytes)} of rows` : undefined;
  };
}

/** A run that was ended may have left its last item half written. */
function parsedOrNone(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

export const readItems = (workspace: Workspace, dataset = 'default'): unknown[] =>
  itemFiles(workspace, dataset).flatMap((file) => parsedOrNone(readFileSync(file, 'utf8')));

export const readEvents = ({ eventsFile }: Workspace): PreloadEvent[] =>
  (existsSync(eventsFile) ? readFileSync(eventsFile, 'utf8').split('\n').flatMap(parsedOrNone) : []) as PreloadEvent[];

/** Whether the Actor saved anything of its own in its key-value store. */
export const hasRecords = ({ storage }: Workspace): boolean =>
  namesIn(join(storage, 'key_value_stores', 'default')).some((name) => !/^(INPUT\b|SDK_|__)/.test(name));

/** The log as plain text, with paths as they are in the Actor's folder. */
export function readLog({ logFile, cwd }: Workspace): string {
  const descriptor = openSync(logFile, 'a+');
  const { size } = fstatSync(descriptor);
  const end = Buffer.alloc(Math.min(size, OUTPUT_CAPS.logBytes));
  readSync(descriptor, end, 0, end.length, size - end.length);
  closeSync(descriptor);
  return stripVTControlCharacters(end.toString())
    .replaceAll(`${pathToFileURL(cwd)}/`, './')
    .replaceAll(cwd + sep, './');
}

export function statusMessageIn(log: string): string | undefined {
  const lines = log.split(/\r?\n/).filter((line) => /tatus message\]: |"terminal":true/.test(line));
  const [, own, crawlers] = [...(lines.at(-1) ?? '').matchAll(STATUS_LINE)][0] ?? [];
  return (own ?? crawlers)?.trim() || undefined;
}

/** What the SDK logged, in the spelling of either language, and what the platform would add for each row. */
export function readCharges(workspace: Workspace, prices: ReadonlyMap<string, number>, rowCount: number): Charge[] {
  const counts = new Map<string, number>();
  for (const entry of [...readItems(workspace, 'charging_log'), ...readItems(workspace, 'charging-log')].filter(
    isObject,
  )) {
    const event = String(entry.eventName ?? entry.event_name);
    counts.set(event, (counts.get(event) ?? 0) + Number(entry.chargedCount ?? entry.charged_count));
  }
  counts.set(PER_ROW_EVENT, prices.has(PER_ROW_EVENT) ? rowCount : 0);
  return [...counts]
    .filter(([, count]) => count > 0)
    .map(([event, count]) => ({ event, count, priceUsd: prices.get(event) }));
}
