import type { JsonObject } from '../../json/values.js';
import { UserError } from '../../system/errors.js';
import { LIMITS, megabytes } from '../../system/limits.js';

export type Headers = Record<string, string>;

/** A request got no JSON-RPC answer. The message says why, of "the server". */
export class NoAnswer extends UserError {
  constructor(
    message: string,
    readonly outcome: 'transport-failed' | 'timed-out' | 'still-running' = 'transport-failed',
    readonly httpStatus?: number,
  ) {
    super(message);
  }
}

export interface Listener {
  message(message: unknown): void;
  /** One request will get no answer, or with no id, none will. */
  fail(reason: NoAnswer, id?: unknown): void;
}

/** Carries JSON-RPC messages to and from one server, unchanged. */
export interface Wire {
  send(message: JsonObject, headers?: Headers): Promise<void>;
  useRevision?(revision: string): void;
  /** What the server did wrong, short of failing. */
  remark?(): string | undefined;
  close(): Promise<void>;
}

export type OpenWire = (listener: Listener) => Promise<Wire>;

/** Counts what a server sends in answer to one request. */
export class FloodMeter {
  private bytes = 0;

  constructor(private readonly listener: Listener) {}

  /** Only a request starts the count anew, or a server could flood us with questions of its own. */
  note(sent: JsonObject): void {
    if ('method' in sent && 'id' in sent) this.bytes = 0;
  }

  admits({ length }: Uint8Array): boolean {
    this.bytes += length;
    if (this.bytes <= LIMITS.replyBytes) return true;
    this.listener.fail(
      new NoAnswer(`the server sent more than the limit of ${megabytes(LIMITS.replyBytes)} for one request`),
    );
    return false;
  }
}
