import { getSystemErrorMap } from 'node:util';
import { type Doubt, doubtInWords } from '../doubts/index.js';

/** The job cannot be done, for a reason that the user can mend. The CLI prints the message alone and exits with 2. */
export class UserError extends Error {
  override name = 'UserError';
}

/** "Could not tell": never a pass and never a finding. */
export class Undetermined extends Error {
  override name = 'Undetermined';

  constructor(readonly doubt: Doubt) {
    super(doubtInWords(doubt));
  }
}

/** An error's cause in words, without the system call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno, message } = (error ?? {}) as NodeJS.ErrnoException;
  return (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? message ?? String(error);
}

/** What an error leaves unknown of one target. Even a fault of ours, or of a user's probe, must not stop the rest. */
export function doubtFrom(error: unknown): Doubt {
  if (error instanceof Undetermined) return error.doubt;
  if (error instanceof UserError) return { code: 'stated', data: { reason: error.message.replace(/\.$/, '') } };
  if (process.env.FIRSTCALL_DEBUG) console.error(error);
  return { code: 'internal-error', data: { cause: causeOf(error) } };
}
