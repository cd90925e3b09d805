import Module from 'node:module';
import { watchInput } from './input.js';
import type { HookSettings, Note } from './protocol.js';
import { callersOf, isOwnCode, throwEvent } from './stack.js';

// biome-ignore lint/suspicious/noExplicitAny: the packages are the Actor's, in whichever version it has.
type Foreign = any;
type Around = (proceed: (...args: Foreign[]) => Foreign, args: Foreign[], self: Foreign) => unknown;

/** A crawler starts its first requests together, and they are all wanted. */
const FIRST_VISITS_MS = 50;

/** Puts `around` in place of a function, if this version of the package has it. */
function wrap(owner: Foreign, name: string, around: Around): void {
  const original = owner?.[name];
  if (typeof original !== 'function') return;
  Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
    return around(original.bind(this), args, this);
  });
}

function watchActor(exports: Foreign, note: Note): void {
  // Before version 3, the SDK had functions where it now has a class.
  const actor = exports.Actor?.prototype ?? exports;
  if (typeof actor.getInput !== 'function') return;
  wrap(actor, 'getInput', async (proceed, args) => watchInput(await proceed(...args), note));
  // Off the platform the SDK fills in defaults itself. The input has them already, but for one that a call withholds.
  wrap(actor, 'inferDefaultsFromInputSchema', async (_, [input]) => input);
  wrap(actor, 'exit', function exit(proceed, args) {
    note({ kind: 'exit', frames: callersOf(exit) });
    return proceed(...args);
  });
  wrap(actor, 'setStatusMessage', (proceed, args) => {
    note({ kind: 'status', message: String(args[0]) });
    return proceed(...args);
  });
  wrap(actor, 'main', (proceed, [work, ...rest]) => {
    async function watched(...args: unknown[]): Promise<unknown> {
      try {
        return await work(...args);
      } catch (error) {
        note(throwEvent(error));
        throw error;
      }
    }
    return proceed(typeof work === 'function' ? watched : work, ...rest);
  });
}

function watchCrawler({ BasicCrawler }: Foreign, note: Note): void {
  wrap(BasicCrawler?.prototype, 'setStatusMessage', function setStatusMessage(proceed, args, crawler) {
    const [, caller] = callersOf(setStatusMessage);
    const { requestsFinished: succeeded = 0, requestsFailed: failed = 0 } = crawler.stats?.state ?? {};
    const crawl = caller && isOwnCode(caller) ? undefined : { succeeded, failed };
    note({ kind: 'status', message: String(args[0]), crawl });
    return proceed(...args);
  });
}

/** The page that a browser was going to open is the request, so the browser itself is not needed. */
function stopAtVisit({ BrowserCrawler }: Foreign, note: Note): void {
  wrap(BrowserCrawler?.prototype, '_runRequestHandler', (proceed, args) => {
    const { method, url, payload, skipNavigation } = args[0].request;
    if (skipNavigation) return proceed(...args);
    note({ kind: 'request', method, url, body: payload });
    return new Promise(() => {
      setTimeout(() => {
        note({ kind: 'stop' });
        process.kill(process.pid, 'SIGKILL');
      }, FIRST_VISITS_MS);
    });
  });
}

/** Crawlee starts `ps` every second to measure memory, which would make a skipped wait as slow as a real one. */
function stopMeasuring({ LocalEventManager }: Foreign): void {
  wrap(LocalEventManager?.prototype, 'emitSystemInfoEvent', async () => {});
}

/** Watches the Apify SDK and Crawlee as they load. Both are CommonJS, even where they are imported. */
export function watchSdk({ stopsAtRequest, skipsWaits }: HookSettings, note: Note): void {
  // A browser's traffic cannot be given made-up answers.
  const stopsAtVisit = stopsAtRequest || skipsWaits;
  wrap(Module.prototype, 'load', (proceed, args, module) => {
    const result = proceed(...args);
    const file = String(args[0]).replaceAll('\\', '/');
    // An alias in package.json installs the SDK under another name.
    if (/\/(apify|node_modules\/(@[^/]+\/)?[^/]+)\/(dist\/|build\/)?actor\.js$/.test(file))
      watchActor(module.exports, note);
    else if (file.endsWith('/internals/basic-crawler.js')) watchCrawler(module.exports, note);
    else if (stopsAtVisit && file.endsWith('/internals/browser-crawler.js')) stopAtVisit(module.exports, note);
    else if (skipsWaits && file.endsWith('/events/local_event_manager.js')) stopMeasuring(module.exports);
    return result;
  });
}
