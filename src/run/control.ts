import type { Observation } from '../core/observation.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { clip } from '../text/words.js';
import { DEFAULT_TIMEOUT_SECS, type RunnerOptions } from './runner/index.js';

const SAMPLES_HINT = 'give its fields a prefill, or "samples" in the config';

/** Why the control gives the other calls nothing to be compared with, if so. */
export function controlFault(
  { isMadeUp }: Examination,
  call: Call,
  { outcome, exitCode, message, log = '' }: Observation,
  { timeoutSecs = DEFAULT_TIMEOUT_SECS }: RunnerOptions,
): string | undefined {
  if (call.undetermined) return call.undetermined;
  const control = `the control (${call.id})`;
  if (outcome === 'succeeded') return undefined;
  if (outcome === 'empty')
    return isMadeUp(call) ? `${control} gave no rows for a made-up input; ${SAMPLES_HINT}` : undefined;
  if (outcome === 'timed-out')
    return `${control} did not end in ${timeoutSecs} s; raise --timeout, or see that the code calls Actor.exit()`;
  const words = (message ?? log.trim().split('\n').at(-1))?.replace(/\.$/, '') || 'it gave no reason';
  const ending = exitCode === undefined ? 'was killed' : `failed with exit code ${exitCode}`;
  return `${control} ${ending}: ${clip(words, 300)}${isMadeUp(call) ? `. Its input was made up; ${SAMPLES_HINT}` : ''}`;
}
