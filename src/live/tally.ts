import type { Observation } from '../core/observation.js';
import type { Doubt } from '../doubts/index.js';
import { Undetermined, UserError } from '../system/errors.js';

/** What came of one call. `halt` says why no further call may be sent. */
export interface CallResult {
  observed?: Observation;
  halt?: Doubt;
}

/** Counts the calls that go to one server, and lets none through past the limit or after a halt. */
export class Tally {
  count = 0;
  halt?: Doubt;

  constructor(
    readonly maxCalls: number,
    private readonly signal?: AbortSignal,
    private readonly onCall?: (count: number) => void,
  ) {}

  /** Runs work that may find that the plan cannot go on. Gives nothing if it did, or if that was known. */
  async unlessHalted<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.halt || this.signal?.aborted ? undefined : await work();
    } catch (error) {
      if (!(error instanceof UserError || error instanceof Undetermined)) throw error;
      this.halt = error instanceof Undetermined ? error.doubt : { code: 'plan-halted', data: { cause: error.message } };
      return undefined;
    } finally {
      if (this.signal?.aborted) this.halt = { code: 'interrupted' };
    }
  }

  async send<Result extends CallResult>(call: () => Promise<Result>): Promise<Result | undefined> {
    const result = this.count < this.maxCalls ? await this.unlessHalted(call) : undefined;
    this.halt ??= result?.halt;
    if (result?.observed) this.count++;
    this.onCall?.(this.count);
    return result;
  }
}
