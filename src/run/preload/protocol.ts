/** The environment variable that holds a run's `PreloadOrders`, as JSON. */
export const ORDERS_VARIABLE = 'FIRSTCALL_PRELOAD';

export interface PreloadOrders {
  /** What becomes of a connection to anything but the gateway. */
  connections: 'refuse' | 'allow' | 'redirect';
  gatewayPort: number;
  /** The gateway as a local socket, which can be reached from another network namespace too. */
  gatewayPath: string;
  /** Where each `PreloadEvent` goes, as a line of JSON. */
  eventsFile: string;
  watchesThrows: boolean;
}

export type PreloadEvent =
  | { kind: 'connect'; host: string }
  /** `isUncaught` is false also where the runtime cannot tell, as under a top-level await. */
  | { kind: 'throw'; error: string; isUncaught: boolean; passesLibrary: boolean };
