import { UserError } from '../system/errors.js';

/** Something is wrong with one Actor or its build, as opposed to the token, the network or the journal. */
export class ReleaseProblem extends UserError {
  constructor(
    message: string,
    readonly details: readonly string[] = [],
  ) {
    super(message);
  }
}
