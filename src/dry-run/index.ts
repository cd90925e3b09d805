import { readableSchema } from '../apify/actor.js';
import { valueWhenAbsent } from '../apify/defaults.js';
import { prefillInput } from '../apify/prefill.js';
import { type CodeRunner, type RunFacts, UPSTREAMS } from '../core/run.js';
import type { ActorTarget } from '../core/target.js';
import type { Doubt } from '../doubts/index.js';
import { mapValues } from '../json/values.js';
import { findStartCommand } from '../sources/start-command.js';
import { Undetermined } from '../system/errors.js';
import { freeThread, type JobGroup, ThreadLost } from '../system/pool.js';
import type { ActorCode } from './host/session.js';
import type { closeActor, openActor, runActor } from './host/tasks.js';

const DAY = 24 * 60 * 60 * 1000;
/** The sandbox counts steps, which gives the same result on any machine. This ends what takes long in a single step. */
const TIME_LIMIT_MS = 10_000;

let lastId = 0;
const filesByFolder = new Map<string, readonly string[]>();

/** The absolute paths of the author's files that the last dry run of the Actor in this folder used. */
export const dryRunFiles = (folder: string): readonly string[] => filesByFolder.get(folder) ?? [];

function codeOf({ folder, definition, actor }: ActorTarget): ActorCode {
  const start = folder ? findStartCommand(folder, definition) : undefined;
  if (!folder || !start) throw new Undetermined({ code: 'no-code' });
  const { language, command, source } = start;
  if (language === 'python') throw new Undetermined({ code: 'python-code' });
  if (language === 'other') throw new Undetermined({ code: 'other-code', data: { command } });
  if (!source) throw new Undetermined({ code: 'entry-missing', data: { command } });
  const schema = readableSchema(actor.schema);
  const fields = schema?.properties ?? {};
  return {
    id: ++lastId,
    name: actor.name,
    folder,
    start: { ...start, source },
    declaredVariables: definition?.environmentVariables,
    example: { ...mapValues(fields, valueWhenAbsent), ...prefillInput(schema) },
    now: Math.floor(Date.now() / DAY) * DAY + DAY / 2,
  };
}

function doubtOfLoss(error: unknown): Doubt {
  if (!(error instanceof ThreadLost)) throw error;
  const { limit, message: reason } = error;
  return limit ? { code: 'sandbox-limit', data: { limit } } : { code: 'sandbox-failed', data: { reason } };
}

/** Readies an Actor's JavaScript for the sandbox. Throws `Undetermined` where its code cannot be checked at all. */
export async function prepareDryRun(target: ActorTarget): Promise<CodeRunner> {
  const code = codeOf(target);
  const thread = freeThread();
  const opened = await thread
    .run<typeof openActor>('openActor', code, TIME_LIMIT_MS)
    .catch((error) => ({ doubt: doubtOfLoss(error), files: [code.start.source] }));
  filesByFolder.set(code.folder, opened.files);
  if ('doubt' in opened) throw new Undetermined(opened.doubt);

  const group: JobGroup = {};
  return {
    sources: opened.sources,
    upstreams: UPSTREAMS,
    async run(input, { upstream, signal } = {}): Promise<RunFacts> {
      signal?.throwIfAborted();
      try {
        return await thread.run<typeof runActor>('runActor', { code, call: { input, upstream } }, TIME_LIMIT_MS, group);
      } catch (error) {
        return { status: 'STOPPED', rows: [], doubt: doubtOfLoss(error) };
      }
    },
    async close() {
      const files = await thread.run<typeof closeActor>('closeActor', code.id);
      if (files) filesByFolder.set(code.folder, files);
      return undefined;
    },
  };
}
