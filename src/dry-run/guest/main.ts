// The sandbox's first script. It installs the globals and gives the host its commands.
import { type Call, HOOKS, type Setting } from '../protocol.js';
import { fireNextTimer } from './clock.js';
import { throwHooks } from './errors.js';
import { installGlobals } from './globals.js';
import { type Fn, globals, mailbox, type Options, parse, stringify } from './host.js';
import { libraries } from './libraries.js';
import { importMeta, load, moduleOf, notFound, requireFrom, standInNames } from './modules.js';
import { isAwaitingAnswer } from './network.js';
import { process, reportUncaught } from './node/process.js';
import { isActorRunning } from './packages/apify.js';
import { dropped, takeUnhandledRejections } from './promises.js';
import { withHeading } from './stacks.js';
import { begin, end, needsCall, openGuesses, setting, trace } from './trace.js';

const MOST_TIMERS = 600;
/** A server's timers never run out. */
const MOST_TIMERS_OF_SERVER = 30;
const AsyncFunction = (async () => {}).constructor;

let timersFired = 0;
let isMainPending = false;

/** Takes the event loop's next turn, once the promise jobs have run out. False when it needs the call to go on. */
function turn(): boolean {
  const rejections = takeUnhandledRejections();
  for (const reason of rejections) reportUncaught(reason, 'unhandledRejection');
  if (rejections.length > 0) return true;
  if (needsCall()) return false;
  // Timers would only make the code give up on an answer that a real upstream would have given.
  const isWaiting = isAwaitingAnswer();
  try {
    if (++timersFired > (trace.isServer ? MOST_TIMERS_OF_SERVER : MOST_TIMERS)) end('cap');
    else if (isWaiting || !fireNextTimer()) {
      end('idle', { exitCode: process.exitCode ?? 0, isWaiting: isWaiting || isMainPending || isActorRunning() });
    }
  } catch (error) {
    reportUncaught(error, 'uncaughtException');
  }
  return true;
}

const commands = {
  standInNames,
  setUp(given: Setting) {
    Object.assign(setting, { ...given, variables: Object.assign(setting.variables, given.variables) });
    // What the libraries tried as they loaded says nothing of the Actor.
    openGuesses.clear();
    trace.unsetVariables = [];
    process.argv.push(...given.argv);
  },
  begin: (call: Call) => begin(call),
};

export type Commands = typeof commands;

const hooks = {
  ...throwHooks,
  withHeading,
  dropped,
  dropping: (callback: unknown) =>
    callback instanceof AsyncFunction ? (...args: unknown[]) => dropped((callback as Fn)(...args)) : callback,
  load,
  notFound,
  addLibrary: (name: string, exported: Options) => void libraries.set(name, exported),
  importMeta,
  moduleOf,
  requireFrom,
  start(main: () => Promise<void>) {
    isMainPending = true;
    main().then(
      () => (isMainPending = false),
      (error) => reportUncaught(error, 'uncaughtException'),
    );
  },
};

installGlobals();
Object.defineProperty(globals, HOOKS, { value: hooks });
Object.assign(mailbox, { turn });
mailbox.command = (message: string) => {
  const [name, argument] = parse(message);
  return stringify(((commands as Options)[name] as (argument: unknown) => unknown)(argument) ?? null);
};
