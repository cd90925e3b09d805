import type { RawError } from '../protocol.js';
import { globals, isObject, stringify } from './host.js';

const ENGINE_ERRORS = ['TypeError', 'ReferenceError', 'RangeError', 'SyntaxError', 'URIError', 'InternalError'];
const constructed = new WeakSet<object>();
const engineClasses = ENGINE_ERRORS.map((name) => globals[name] as ErrorConstructor);

/** Marks the errors that code makes, to tell them from those that the engine makes with the same classes. */
export function watchErrorClasses(): void {
  for (const Class of engineClasses) {
    function Marking(...args: unknown[]) {
      const error = Reflect.construct(Class, args, new.target ?? Class);
      constructed.add(error);
      return error;
    }
    Object.defineProperty(Marking, 'name', { value: Class.name });
    Object.setPrototypeOf(Marking, Error);
    Marking.prototype = Class.prototype;
    Object.defineProperty(Class.prototype, 'constructor', { value: Marking });
    globals[Class.name] = Marking;
  }
}

let lastValue: { value: unknown; stack?: string } | undefined;
let inFlight: { error: unknown } | undefined;

export const errorInFlight = (): typeof inFlight => inFlight;

/** What the rewritten bundle tells of its throws. */
export const throwHooks = {
  /** A thrown text or plain object has no stack of its own. */
  thrown(value: unknown) {
    if (!(value instanceof Error) && lastValue?.value !== value)
      lastValue = { value, stack: new Error().stack?.replace(/.*\n/, '') };
    return value;
  },
  /** Assignments to the author's constants are made to this, and throw as they would. */
  constants: new Proxy(
    {},
    {
      set() {
        throw new TypeError('Assignment to constant variable.');
      },
    },
  ),
  enterFinally(error: unknown) {
    inFlight = { error };
    return error;
  },
  leaveFinally() {
    inFlight = undefined;
  },
};

/** Subclasses add their constructors to the stack, and the error is not thrown there. */
function withoutConstructors(error: Error): string {
  const classes = new Set(['Marking']);
  for (let link = Object.getPrototypeOf(error); link; link = Object.getPrototypeOf(link)) {
    classes.add(link.constructor?.name);
  }
  const frames = String(error.stack).match(/^ {4}at .*/gm) ?? [];
  const isConstructor = (frame: string) =>
    /^ {4}at construct \(native/.test(frame) || classes.has(frame.split(' ')[5] ?? '');
  return frames.slice(frames.findIndex((frame) => !isConstructor(frame))).join('\n');
}

export function describeError(error: unknown): RawError {
  if (error instanceof Error) {
    const isFromEngine = !constructed.has(error) && engineClasses.some((Class) => error instanceof Class);
    return {
      name: String(error.name),
      message: String(error.message),
      stack: withoutConstructors(error),
      isFromEngine,
    };
  }
  const message = isObject(error) ? String(error.message ?? stringify(error)) : String(error);
  const stack = lastValue?.value === error ? lastValue?.stack : undefined;
  return { name: 'Error', message, stack: stack ?? '', isFromEngine: false };
}
