export type ErrorKind = 'arguments' | 'transport' | 'run' | 'result';

/** Why a guarded call has no answer. A replacement for the run function may throw one too. */
export class GuardError extends Error {
  override name = 'GuardError';
  /** Where the user can approve an Actor that asks for full permissions. */
  approvalUrl?: string;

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
