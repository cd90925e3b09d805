import type { JsonObject } from '../../json/values.js';
import { UserError } from '../../system/errors.js';
import { LIMITS, megabytes } from '../../system/limits.js';

export type Headers = Record<string, string>;

interface Circumstances {
  httpStatus?: number;
  /** The server's process ended. */
  hasExited?: boolean;
  /** The server has forgotten the session, so it did not act on the request. */
  isExpired?: boolean;
  /** An answer came, and no client could read it. */
  isMalformed?: boolean;
}

/** A request got no JSON-RPC answer. The message says why, and may hold the server's own words, unredacted. */
export class NoAnswer extends UserError {
  constructor(
    message: string,
    readonly outcome: 'transport-failed' | 'timed-out' | 'still-running' = 'transport-failed',
    readonly circumstances: Circumstances = {},
  ) {
    super(message);
  }
}

export const notJsonRpc = (): NoAnswer =>
  new NoAnswer("the server's answer is not a JSON-RPC response with an object as its result", undefined, {
    isMalformed: true,
  });

/** What a stdio server printed on stdout besides JSON-RPC. */
export interface Noise {
  lines: number;
  first: string;
  /** Some of it had no line end, so it ran into a message, which an SDK client then loses. */
  spoilsMessage?: boolean;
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
  noise?(): Noise | undefined;
  /** What a program has printed that is no message. It may hold secrets. */
  printed?(): string;
  /** Whether the server keeps a session for this connection. */
  hasSession?(): boolean;
  /** A server that is stuck is not given time to end by itself. */
  close(isStuck?: boolean): Promise<void>;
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
