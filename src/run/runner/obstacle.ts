import { FileError } from '../../json/document.js';
import { Undetermined } from '../../system/errors.js';
import { clip, listOf } from '../../text/words.js';
import type { Traffic } from '../network/gateway.js';
import type { NetworkMode } from '../network/index.js';
import { missingPart } from './launch.js';
import type { Exit } from './process.js';

/** What kept a run from going as it would on the platform, and what to do about it. */
export function obstacleTo(
  { status, exitCode, excess }: Exit,
  log: string,
  traffic: Traffic,
  mode: NetworkMode | 'down',
): string | undefined {
  if (excess) return `it was stopped at the cap of ${excess}`;
  const missing = status === 'FAILED' ? missingPart(log, exitCode) : undefined;
  if (missing) return missing;
  if (traffic.apiRequest) return `it calls the Apify API (${traffic.apiRequest}), which a local run does not have`;
  if (traffic.refused.size === 0 || mode === 'down') return undefined;
  const refused = listOf(
    [...traffic.refused].map((what) => clip(what, 200)),
    3,
  );
  return mode === 'replay'
    ? `the recording has no answer to ${refused}; make it again with --network record`
    : `it needs the network (${refused}), which is off; use --network live, or record and then replay`;
}

/** The reason, if an error concerns one Actor alone. Any other is thrown on. */
export function whyNotRunnable(error: unknown): string {
  if (error instanceof Undetermined || error instanceof FileError) return error.message;
  throw error;
}
