import type { Doubt } from '../doubts/index.js';
import type { Location } from '../json/document.js';
import type { JsonObject } from '../json/values.js';

export interface Charge {
  event: string;
  count: number;
  priceUsd?: number;
}

/** Something that the code asked of the world outside: an HTTP request, a browser's visit, or another Actor's run. */
export interface AttemptedRequest {
  /** The HTTP method. Text that is typed into a page has the method TYPE, and a call of a service's SDK has CALL. */
  method: string;
  url: string;
  body?: string;
}

export interface Thrown {
  /** The error's class, such as TypeError or KeyError. */
  name: string;
  message: string;
  /** The innermost place in the author's own source. */
  location?: Location;
  /** A `throw` or `raise` in the author's source made it, and not the runtime or a package. */
  isDeliberate?: boolean;
}

/** What is known of a run: in the dry run, on this machine or on the platform. No text is redacted or clipped. */
export interface RunFacts {
  /** As the platform names it, or STOPPED where firstcall followed the run no further than its requests. */
  status: string;
  runId?: string;
  exitCode?: number;
  statusMessage?: string;
  /** Set when a crawler wrote the status message, and not the author. */
  crawl?: { succeeded: number; failed: number };
  rows: readonly unknown[];
  /** Where `rows` is only the first page. */
  rowCount?: number;
  /** The keys that the code saved in its default key-value store. */
  records?: string[];
  charges?: Charge[];
  /** The Actor declares its prices, so a charge without one is a fault. */
  hasPrices?: boolean;
  log?: string;
  /** The error that ended the run, or that was on its way out when a `finally` block ended it well. */
  thrown?: Thrown;
  /** Where the author's code called `Actor.fail`, `Actor.exit` or the runtime's own exit. */
  exitAt?: Location;
  /** In the order they were attempted. Absent where requests cannot be seen. */
  requests?: AttemptedRequest[];
  /** Whether a request got a made-up answer or none, so that the ending may be firstcall's doing. */
  isUpstreamMadeUp?: boolean;
  /** The keys of the input that the code read, whether the input has them or not. */
  reads?: string[];
  /** The code went through the input's keys, or passed it on whole, so `reads` says too little. */
  readsAll?: boolean;
  /** Why this run shows nothing of what the platform would do, such as a stand-in that may have steered it. */
  doubt?: Doubt;
}

export const UPSTREAMS = ['empty-object', 'empty-list', 'down', 'rate-limited', 'server-error'] as const;

/** How a made-up upstream answers every request. */
export type Upstream = (typeof UPSTREAMS)[number];

export interface SourceFile {
  /** As in a Location. */
  file: string;
  text: string;
}

export interface CodeRunOptions {
  /** Without it, the runner's own network is used. One that has none stops the run at its first requests. */
  upstream?: Upstream;
  /** The id of the call, which names the run in a recording. */
  call?: string;
  signal?: AbortSignal;
}

/** Runs one Actor's code, in the dry run's sandbox or as a process. It judges nothing. */
export interface CodeRunner {
  /** The author's own source files, without those of packages. */
  sources: readonly SourceFile[];
  /** The made-up upstreams that it can put in place of the network. */
  upstreams: readonly Upstream[];
  /** Values besides the input that the runs were given, and that no report may show. */
  secrets?: readonly string[];
  /** `input` goes to the Actor as it is, so its defaults are filled in already. Runs may overlap. */
  run(input: JsonObject, options?: CodeRunOptions): Promise<RunFacts>;
  /** `worked` says whether the control did. Gives anything that the user should be told. */
  close(worked: boolean): Promise<string | undefined>;
}
