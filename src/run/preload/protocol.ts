// What firstcall and its hook in an Actor's process tell each other. The Node and the Python hook both follow it.

/** The environment variable that holds a run's `HookSettings`, as JSON. */
export const SETTINGS_VARIABLE = 'FIRSTCALL_HOOK';

export interface HookSettings {
  /** Where each `HookEvent` goes, appended as a line of JSON. */
  eventsFile: string;
  /** Whether connections are left alone. Otherwise every HTTP request goes to the gateway, and nothing else leaves. */
  isLive: boolean;
  /**
   * The gateway is an HTTP proxy that notes each request, and then holds it, answers it or closes the connection.
   * It takes `GET https://host/path` as it is, with no tunnel. Only this local socket reaches it from a namespace.
   */
  gatewayPath: string;
  /** Its port on 127.0.0.1, which the Actor is given as Apify's API and proxy. */
  gatewayPort: number;
  /** Whether local sockets are left alone, as they are wherever the real network is reached. */
  allowsLocalSockets: boolean;
  /** Whether the run is followed no further than its first requests. */
  stopsAtRequest: boolean;
  /** Whether waits may be cut short, as they are when every answer is made up. */
  skipsWaits: boolean;
  /** The run's temporary folder. Local sockets and env files outside it are out of bounds. */
  workspace: string;
  /** The real files and folders that the run's copy links to. Nothing may be written there. */
  readOnly: string[];
  /** Whether the code may end the process in a `catch` or `finally` block, which hides the error behind it. */
  watchesThrows: boolean;
}

/** A place in a call stack. The path is absolute, and lines and columns start at 1. */
export interface Frame {
  file: string;
  line: number;
  column?: number;
}

export interface ThrowEvent {
  kind: 'throw';
  name: string;
  message: string;
  /** The innermost comes first. */
  frames: Frame[];
  /** Left out, it is read from the source at the innermost frame. */
  isDeliberate?: boolean;
  /** The runtime could not tell whether something caught it later. */
  mayBeCaught?: boolean;
}

/** The Python code used `member`, such as `pandas.read_csv`, of a package that is not installed. */
export type StandInEvent = { kind: 'stand-in'; member: string } & (
  | { use: 'named' }
  /** It was handed values to work on. */
  | { use: 'given' }
  /** It made up a text, or a result that the code went by. `isOfInput` is whether the input went into it. */
  | { use: 'text' | 'choice'; isOfInput: boolean; isByAuthor?: boolean }
  /** The hook stopped the run here: it had made up too many results, or would have had to run the author's functions. */
  | { use: 'dead-end' }
  /** It filled a pydantic model, whose types and options are in `declaration`. */
  | { use: 'model'; declaration: string }
  /** It refused to fill one, for a field that had no value. */
  | { use: 'refusal' }
);

export interface PythonError extends Omit<ThrowEvent, 'kind'> {
  /** The names of its class and of that class's bases. */
  classes: string[];
  /** A stand-in raised it where the real package does too. */
  isFaithful: boolean;
  /** It came from the hook's code, or from a library that the hook called. */
  isInHook: boolean;
  /** An import failed, and not from one of the author's files. */
  isPackageImport: boolean;
  /** The line that a syntax error is in. */
  sourceLine: string | null;
  /** The error that was being dealt with when this one was raised. */
  context: PythonError | null;
}

/** How the Python code first ended. */
export interface EndEvent {
  kind: 'end';
  isFailure: boolean;
  error: PythonError | null;
  /** Whether the error was on its way out, and not caught. */
  isThrown: boolean;
  /** This machine's major and minor version. */
  python: number[];
}

export type HookEvent =
  /** The gateway writes these for HTTP. A hook writes one for a browser's visit or a call of a service's SDK. */
  | { kind: 'request'; method: string; url: string; body?: string; isUnanswered?: boolean }
  /** A connection to `host:port` or a local socket was attempted, whatever it was going to carry. */
  | { kind: 'connect'; address: string }
  /** The hook is ending the process because it can follow the code no further than its requests. */
  | { kind: 'stop' }
  /** The hook is ending the process because it only waits for requests to a server of its own. */
  | { kind: 'serves' }
  /** The code was handed its input, and its reads are being watched. */
  | { kind: 'input' }
  | { kind: 'read'; key: string }
  | { kind: 'read-all' }
  /** The last one counts. */
  | ThrowEvent
  /** The author's code called `Actor.exit`, `Actor.fail` or the runtime's own exit. The first one counts. */
  | { kind: 'exit'; frames: Frame[] }
  | { kind: 'status'; message: string; crawl?: { succeeded: number; failed: number } }
  /** These three come from a stand-in for the SDK. The real SDKs write to the storage folder. */
  | { kind: 'row'; row: unknown }
  | { kind: 'record'; key: string }
  | { kind: 'charge'; event: string; count: number }
  /** A write to a path in `readOnly` was refused. */
  | { kind: 'write-refused'; path: string }
  /** A package asked for another one that is not installed. */
  | { kind: 'not-found'; name: string }
  /** The code used something that the image has and this machine may lack, such as a program. */
  | { kind: 'gap'; what: string }
  /** The Python hook writes this at once, while the gateway's `request` may come after later events. */
  | { kind: 'first-request' }
  | StandInEvent
  | EndEvent;

export type Note = (event: HookEvent) => void;

/**
 * TLS between the Node hook and the gateway uses a pre-shared key, so that no certificate is made or trusted.
 * The key protects nothing: both ends are on a socket in the run's private folder.
 */
export const GATEWAY_TLS = {
  key: Buffer.alloc(32, 1),
  options: { ciphers: 'PSK-AES128-GCM-SHA256', minVersion: 'TLSv1.2', maxVersion: 'TLSv1.2' },
} as const;
