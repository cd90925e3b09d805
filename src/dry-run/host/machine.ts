import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  type EitherFFI,
  type JSValuePointer,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSEmscriptenModule,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import type { SandboxLimit } from '../../doubts/dry-run.js';
import { own } from '../../json/values.js';
import type { Commands } from '../guest/main.js';
import type { Trace } from '../protocol.js';
import { pureFunctions } from './functions.js';
import type { Repository } from './repository.js';

const PAGE = 2 ** 16;
/** The memory cannot grow, and the pages that are never touched cost nothing. */
const MEMORY_BYTES = 96 * 2 ** 20;
/** This build keeps its C stack between its data and its heap. It is empty between calls, so snapshots leave it out. */
const C_STACK_BYTES = 5 * 2 ** 20;
const DATA_BYTES = 2 * PAGE;
const JS_STACK_BYTES = 2 * 2 ** 20;
/** QuickJS asks whether to go on after every 10,000 calls and jumps. */
const MOST_STEPS = 400;
/** A call of the host costs steps too: some for being slow, and one for each so many characters. */
const STEPS_OF_CALL = { intl: 0.2, formatDate: 0.2, readEntry: 0.2, globalsOfNode: 1 };
const CHARACTERS_PER_STEP = 20_000;
const MOST_MESSAGE_LENGTH = 8 * 2 ** 20;
const JOBS_AT_ONCE = 500;

/** The code passed a limit. */
export class OverLimit extends Error {
  constructor(readonly limit: SandboxLimit) {
    super(limit);
  }
}

/** QuickJS refused a script, or the sandbox's own code threw. */
export class ScriptError extends Error {}

export interface Snapshot {
  data: Uint8Array;
  heap: Uint8Array;
}

export function limitIn(message: string): SandboxLimit | undefined {
  if (/out of memory|string too long/.test(message)) return 'memory';
  return message.includes('stack overflow') ? 'depth' : undefined;
}

/** QuickJS asks the host's Date for the time zone, and the platform's is UTC. */
export function inUtc<T>(work: () => T): T {
  const { getTimezoneOffset } = Date.prototype;
  Date.prototype.getTimezoneOffset = () => 0;
  try {
    return work();
  } finally {
    Date.prototype.getTimezoneOffset = getTimezoneOffset;
  }
}

/** One QuickJS, in a memory of its own. Its whole state is that memory, so a copy of it is a snapshot. */
export class Machine {
  readonly #context: QuickJSContext;
  readonly #module: QuickJSEmscriptenModule;
  readonly #bytes: Uint8Array;
  readonly #mailbox: QuickJSHandle;
  #repository?: Repository;
  #steps = 0;
  #trace?: Trace;

  /** Every machine starts in the same state, so a snapshot of one can be restored in another. */
  static async start(wasm: Uint8Array): Promise<Machine> {
    const wasmMemory = new WebAssembly.Memory({ initial: MEMORY_BYTES / PAGE, maximum: MEMORY_BYTES / PAGE });
    const wasmModule = new WebAssembly.Module(wasm as BufferSource);
    const options = { wasmMemory, wasmModule, emscriptenModule: { printErr() {} } as object };
    const quickjs = await newQuickJSWASMModuleFromVariant(
      newVariant(variant as unknown as QuickJSSyncVariant, options),
    );
    const { module } = quickjs as unknown as { module: QuickJSEmscriptenModule };
    // The C library has copied this process's name and language to the heap, and what follows must not move with them.
    const padding = C_STACK_BYTES + DATA_BYTES - module._malloc(1);
    if (padding < 64) throw new Error('This build of QuickJS has another memory layout.');
    module._malloc(padding);
    const bytes = Buffer.from(wasmMemory.buffer);
    // Emscripten's own convert a character at a time.
    Object.assign(module, {
      lengthBytesUTF8: (text: string) => Buffer.byteLength(text),
      stringToUTF8: (text: string, at: number) =>
        bytes.writeUInt8(0, at + bytes.write(text, at, Buffer.byteLength(text))),
      UTF8ToString: (at: number) => (at ? bytes.toString('utf8', at, bytes.indexOf(0, at)) : ''),
    });
    return new Machine(quickjs.newContext(), module, quickjs.getFFI(), new Uint8Array(wasmMemory.buffer));
  }

  private constructor(context: QuickJSContext, module: QuickJSEmscriptenModule, ffi: EitherFFI, bytes: Uint8Array) {
    this.#context = context;
    this.#module = module;
    this.#bytes = bytes;
    context.runtime.setMaxStackSize(JS_STACK_BYTES);
    context.runtime.setInterruptHandler(() => ++this.#steps > MOST_STEPS || this.#trace !== undefined);
    // There is one host function, so every call goes straight to it, past the library's slow handles and scopes.
    const callHost = context.newFunction('callHost', () => {});
    module.callbacks.callFunction = (_, ctx, __, ___, argv) => {
      const message = ffi.QTS_GetString(ctx, ffi.QTS_ArgvGetJSValueConstPointer(argv, 0));
      const answer = this.#answer(module.UTF8ToString(message));
      ffi.QTS_FreeCString(ctx, message);
      // QuickJS frees the value, so the handle is not disposed.
      return context.newString(answer).value as JSValuePointer;
    };
    // The first script takes this from the globals, and leaves its own function in it.
    this.#mailbox = context.newObject();
    context.setProp(this.#mailbox, 'callHost', callHost);
    context.setProp(context.global, 'mailbox', this.#mailbox);
  }

  #answer(message: string): string {
    // An interrupt reaches async code as a rejection, which must not pass for the author's own crash.
    if (this.#trace || this.#steps > MOST_STEPS) return '{}';
    if (message.length > MOST_MESSAGE_LENGTH) return '{"error":{"message":"out of memory"}}';
    const functions = {
      ...pureFunctions,
      readEntry: (path: string) => this.#repository?.entryAt(path),
      end: (trace: Trace) => {
        this.#trace = trace;
      },
    };
    let answer: string;
    try {
      const [name, args] = JSON.parse(message);
      this.#steps += own(STEPS_OF_CALL, name) ?? 0.03;
      answer = JSON.stringify({
        value: Reflect.apply(own(functions as Record<string, unknown>, name) as () => void, undefined, args),
      });
    } catch (error) {
      const { name, message, code } = error as NodeJS.ErrnoException;
      answer = JSON.stringify({ error: { name, message, code } });
    }
    this.#steps += (message.length + answer.length) / CHARACTERS_PER_STEP;
    return answer;
  }

  /** The result as text. Nothing is freed after an error, since a snapshot is restored before the next use. */
  #settle(result: { value?: QuickJSHandle; error?: QuickJSHandle }): string {
    if (this.#trace) return 'null';
    if (this.#steps > MOST_STEPS) throw new OverLimit('time');
    if (!result.error) return result.value?.consume((value) => this.#context.getString(value)) ?? 'null';
    const message = this.#context.getString(result.error);
    const limit = message === 'null' || message === '' ? 'memory' : limitIn(message);
    throw limit ? new OverLimit(limit) : new ScriptError(message);
  }

  evaluate(script: string, name: string): void {
    this.#settle(this.#context.evalCode(`${script}\n;0`, name, { type: 'global' }));
  }

  command<Name extends keyof Commands>(name: Name, ...args: Parameters<Commands[Name]>): ReturnType<Commands[Name]> {
    const context = this.#context;
    const message = context.newString(JSON.stringify([name, ...args]));
    const result = context.callMethod(this.#mailbox, 'command', [message]);
    message.dispose();
    return JSON.parse(this.#settle(result));
  }

  /** Runs the event loop until the run ends, or until it needs a call that it has not been given. */
  run(): Trace | undefined {
    const context = this.#context;
    const { runtime } = context;
    const turn = context.getProp(this.#mailbox, 'turn');
    do {
      while (!this.#trace && runtime.hasPendingJob()) {
        const { error, value: count = 0 } = runtime.executePendingJobs(JOBS_AT_ONCE) as {
          error?: QuickJSHandle;
          value?: number;
        };
        this.#steps += count / JOBS_AT_ONCE;
        this.#settle({ error });
      }
    } while (!this.#trace && this.#settle(context.callFunction(turn, context.undefined)) === 'true');
    turn.dispose();
    return this.#trace;
  }

  /** How much work was done since the last restore. */
  get steps(): number {
    return this.#steps;
  }

  /** A block that reaches the end of the memory can only begin above everything that is in use. */
  #heapEnd(): number {
    const { _malloc: allocate, _free: free } = this.#module;
    const probe = (bytes: number) => {
      const start = allocate(bytes);
      free(start);
      return start;
    };
    const start = probe(MEMORY_BYTES / 2);
    if (start === 0 || probe(MEMORY_BYTES - start - PAGE) !== start) throw new OverLimit('memory');
    return start + 64;
  }

  snapshot(): Snapshot {
    const heapEnd = this.#heapEnd();
    return {
      data: this.#bytes.slice(0, DATA_BYTES),
      heap: this.#bytes.slice(C_STACK_BYTES, heapEnd),
    };
  }

  restore({ data, heap }: Snapshot, repository?: Repository): void {
    this.#bytes.set(data);
    this.#bytes.set(heap, C_STACK_BYTES);
    this.#repository = repository;
    this.#steps = 0;
    this.#trace = undefined;
  }
}
