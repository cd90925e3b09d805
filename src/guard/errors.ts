export type ErrorKind = 'arguments' | 'transport' | 'run' | 'result';

/** Why a guarded call has no answer. A replacement for the run function may throw one too. */
export class GuardError extends Error {
  override name = 'GuardError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** Whether the very same call may work later. */
    readonly retryable = false,
    readonly runId?: string,
  ) {
    super(message);
  }
}
