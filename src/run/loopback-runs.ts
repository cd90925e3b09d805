import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '../apify/actor.js';
import type { FinalStatus } from '../apify/run-status.js';
import type { JsonObject } from '../json/values.js';
import { causeOf } from '../system/errors.js';
import { type ApiReply, type ApiRequest, type Handler, route } from './loopback-http.js';

export interface RunEnding {
  status: FinalStatus;
  statusMessage?: string;
  exitCode?: number;
  rows?: unknown[];
  chargedEventCounts?: Record<string, number>;
  usageTotalUsd?: number;
}

/** Does the work of one run. The signal fires when the run is aborted. */
export type RunActor = (actor: Actor, input: JsonObject, signal: AbortSignal) => RunEnding | Promise<RunEnding>;

export interface LoopbackRun {
  id: string;
  actor: Actor;
  input: JsonObject;
  /** The query of the request that started it: caps, time-out, build. */
  options: URLSearchParams;
  startedAt: Date;
  ending?: RunEnding & { finishedAt: Date };
  ended: Promise<void>;
  abort(): void;
}

const newId = (): string => randomBytes(9).toString('hex').slice(1);

export function startRun(actor: Actor, input: JsonObject, options: URLSearchParams, runActor: RunActor): LoopbackRun {
  const controller = new AbortController();
  const aborted = new Promise<RunEnding>((resolve) => {
    controller.signal.addEventListener('abort', () => resolve({ status: 'ABORTED' }));
  });
  const work = (async () => runActor(actor, input, controller.signal))().catch(
    (error): RunEnding => ({ status: 'FAILED', statusMessage: causeOf(error) }),
  );
  const ended = Promise.race([aborted, work]).then((ending) => {
    run.ending = { ...ending, finishedAt: new Date() };
  });
  const run: LoopbackRun = {
    id: newId(),
    actor,
    input,
    options,
    startedAt: new Date(),
    ended,
    abort: () => controller.abort(),
  };
  return run;
}

/** The run as the API describes it, after any wait that the request asks for. Its storages share its id. */
export async function runReply(run: LoopbackRun, { query }: ApiRequest): Promise<ApiReply> {
  const waitSecs = Math.min(60, Number(query.get('waitForFinish')));
  if (!run.ending && waitSecs > 0) await Promise.race([run.ended, sleep(waitSecs * 1000, undefined, { ref: false })]);
  const { rows: _rows, ...ending } = run.ending ?? { status: 'RUNNING', rows: [] };
  const { id, startedAt } = run;
  const actId = run.actor.name.replace('/', '~');
  return {
    body: { data: { id, actId, startedAt, ...ending, defaultDatasetId: id, defaultKeyValueStoreId: id, stats: {} } },
  };
}

const rowsOf = (run: LoopbackRun) => run.ending?.rows ?? [];

function itemsReply(run: LoopbackRun, { query }: ApiRequest): ApiReply {
  const rows = rowsOf(run);
  const offset = Number(query.get('offset'));
  const limit = Number(query.get('limit')) || rows.length;
  const isDescending = /^(1|true)$/.test(query.get('desc') ?? '');
  // apify-client sends an empty list as `fields=`.
  const fields = query.get('fields') ? query.get('fields')?.split(',') : undefined;
  const omitted = query.get('omit')?.split(',') ?? [];
  const isWanted = ([key]: [string, unknown]) => (fields?.includes(key) ?? true) && !omitted.includes(key);
  const body = (isDescending ? rows.toReversed() : rows)
    .slice(offset, offset + limit)
    .map((row) => Object.fromEntries(Object.entries(row ?? {}).filter(isWanted)));
  const page = { total: rows.length, offset, limit, count: body.length, desc: isDescending };
  return {
    body,
    headers: Object.fromEntries(Object.entries(page).map(([key, value]) => [`x-apify-pagination-${key}`, `${value}`])),
  };
}

export function runRoutes(runs: ReadonlyMap<string, LoopbackRun>): Handler[] {
  const onRun = (line: string, answer: (run: LoopbackRun, request: ApiRequest) => ReturnType<Handler>) =>
    route(line, (request, id) => {
      const run = runs.get(id);
      return run && answer(run, request);
    });
  return [
    onRun('GET /v2/actor-runs/:id', runReply),
    onRun('POST /v2/actor-runs/:id/abort', async (run, request) => {
      run.abort();
      await run.ended;
      return runReply(run, request);
    }),
    onRun('GET /v2/actor-runs/:id/key-value-store/records/INPUT', (run) => ({ body: run.input })),
    onRun('GET /v2/key-value-stores/:id/records/INPUT', (run) => ({ body: run.input })),
    onRun('GET /v2/key-value-stores/:id/keys', () => ({
      body: { data: { items: [{ key: 'INPUT', size: 0 }], count: 1, isTruncated: false } },
    })),
    onRun('GET /v2/datasets/:id', (run) => {
      const fields = [...new Set(rowsOf(run).flatMap((row) => Object.keys(row ?? {})))];
      return {
        body: { data: { id: run.id, itemCount: rowsOf(run).length, cleanItemCount: rowsOf(run).length, fields } },
      };
    }),
    onRun('GET /v2/datasets/:id/items', itemsReply),
  ];
}
