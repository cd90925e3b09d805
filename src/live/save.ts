import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readDocument } from '../json/document.js';
import { reportRedactor, secretsOfTarget } from '../secrets/report.js';
import { replyTargets } from '../sources/listing.js';
import { UserError } from '../system/errors.js';
import { writeAtomically } from '../system/write-file.js';
import type { Replay } from './replay.js';

function isListing(file: string): boolean {
  try {
    return replyTargets(readDocument(resolve(file)).value, file) !== undefined;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Writes a server's listing as `check` and `diff` read it. It replaces only an earlier listing. */
export function saveListing(file: string, [replay, another]: Replay[]): void {
  if (another) throw new UserError('--save writes the listing of one server, so name it with --server.');
  if (!replay?.listing) throw new UserError("--save is for a server's own listing, and not for --apify or --local.");
  if (replay.cutShort) throw new UserError(`The listing is not whole, so it was not saved: ${replay.cutShort}.`);
  if (statSync(file, { throwIfNoEntry: false })?.size && !isListing(file))
    throw new UserError(`${file} is no saved listing, so --save will not replace it. Choose another name.`);
  const secrets = [...replay.secrets, ...replay.examinations.flatMap(({ target }) => secretsOfTarget(target))];
  writeAtomically(file, `${JSON.stringify(reportRedactor(secrets)(replay.listing), null, 2)}\n`);
}
