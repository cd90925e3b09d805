import { isObject, type JsonObject, nestsDeeperThan, valueAt } from '../../json/values.js';
import { LIMITS } from '../../system/limits.js';
import { type Headers, NoAnswer, notJsonRpc, type OpenWire, type Wire } from './wire.js';

export interface RpcError {
  code?: number;
  message: string;
  data?: unknown;
}

/** What the server really sent. An SDK client would validate it, and raise errors of its own. */
export type Reply = ({ result: JsonObject; error?: undefined } | { error: RpcError; result?: undefined }) & {
  /** What the server asked of the user, or of a model, before it answered. */
  question?: string;
};

export interface RequestOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  headers?: Headers;
}

interface Pending {
  settle(ending: Reply | NoAnswer): void;
  question?: string;
  hasProgress?: boolean;
}

export const INVALID_PARAMS = -32602;
const METHOD_NOT_FOUND = -32601;
/** The levels that a JSON-RPC reply adds around a tool's schema. */
const ENVELOPE_LEVELS = 8;

function replyIn({ result, error }: JsonObject): Reply | NoAnswer {
  if (nestsDeeperThan(result ?? error, LIMITS.nesting + ENVELOPE_LEVELS))
    return new NoAnswer(`the server's answer nests deeper than the limit of ${LIMITS.nesting} levels`);
  if (!isObject(error)) return isObject(result) ? { result } : notJsonRpc();
  const { code, message, data } = error;
  return { error: { code: typeof code === 'number' ? code : undefined, message: String(message ?? ''), data } };
}

/** Raw JSON-RPC over one wire. */
export class Channel {
  wire!: Wire;
  /** Why no request will be answered any more. */
  lost: NoAnswer | undefined;
  private readonly pending = new Map<unknown, Pending>();
  private lastId = 0;
  private isLastUnanswered = false;

  static async open(openWire: OpenWire): Promise<Channel> {
    const channel = new Channel();
    channel.wire = await openWire({
      message: (message) => channel.receive(message),
      fail(reason, id) {
        if (id !== undefined) return channel.pending.get(id)?.settle(reason);
        channel.lost ??= reason;
        for (const pending of channel.pending.values()) pending.settle(reason);
      },
    });
    return channel;
  }

  /** Throws a NoAnswer. */
  request(method: string, params: JsonObject, { timeoutMs, signal, headers }: RequestOptions): Promise<Reply> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const giveUp = (reason: NoAnswer) => {
        if (method === 'tools/call') void this.notify('notifications/cancelled', { requestId: id });
        pending.settle(reason);
      };
      const interrupt = () => giveUp(new NoAnswer('firstcall was interrupted', 'still-running'));
      const timer = setTimeout(() => {
        if (pending.question !== undefined) return pending.settle({ result: {} });
        const [words, outcome] = pending.hasProgress
          ? (['was still at work after', 'still-running'] as const)
          : (['gave no answer within', 'timed-out'] as const);
        giveUp(new NoAnswer(`the server ${words} ${timeoutMs / 1000} s`, outcome));
      }, timeoutMs);
      const pending: Pending = {
        settle: (ending) => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', interrupt);
          this.pending.delete(id);
          this.isLastUnanswered = ending instanceof NoAnswer;
          if (ending instanceof NoAnswer) reject(ending);
          else resolve({ ...ending, question: pending.question });
        },
      };
      if (this.lost || signal?.aborted) return pending.settle(this.lost ?? new NoAnswer('firstcall was interrupted'));
      signal?.addEventListener('abort', interrupt);
      this.pending.set(id, pending);
      this.wire.send({ jsonrpc: '2.0', id, method, params }, headers).catch(pending.settle);
    });
  }

  async notify(method: string, params?: JsonObject): Promise<void> {
    await this.wire.send({ jsonrpc: '2.0', method, params }).catch(() => {});
  }

  close(): Promise<void> {
    return this.wire.close(this.isLastUnanswered);
  }

  private receive(message: unknown): void {
    if (!isObject(message)) return;
    const { id, method } = message;
    // One request is out at a time, so whatever names none is about that one.
    const [current] = this.pending.values();
    if (method === undefined) {
      const answered = id === null ? current : this.pending.get(id);
      answered?.settle(replyIn(message));
    } else if (id !== undefined) {
      if (current && (method === 'elicitation/create' || method === 'sampling/createMessage'))
        current.question ??= String(valueAt(message, ['params', 'message']) ?? method);
      this.decline(id, method);
    } else if (current && method === 'notifications/progress') current.hasProgress = true;
  }

  /** firstcall speaks for no user, so it cancels every question. */
  private decline(id: unknown, method: unknown): void {
    const result = method === 'ping' ? {} : method === 'elicitation/create' ? { action: 'cancel' } : undefined;
    const answer = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
    this.wire.send({ jsonrpc: '2.0', id, ...answer }).catch(() => {});
  }
}
