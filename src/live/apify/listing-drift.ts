import { isDeepStrictEqual } from 'node:util';
import type { Examination } from '../../core/rule.js';
import { isObject, own, valueAt } from '../../json/values.js';
import { UserError } from '../../system/errors.js';
import { listOf } from '../../text/words.js';
import type { Session } from '../connection/session.js';
import { listTools } from '../connection/tools.js';

const keysThatDiffer = (a: unknown, b: unknown): string[] => {
  const [first, second] = [isObject(a) ? a : {}, isObject(b) ? b : {}];
  const keys = new Set([...Object.keys(first), ...Object.keys(second)]);
  return [...keys].filter((key) => !isDeepStrictEqual(own(first, key), own(second, key)));
};

/** What is set on the platform can make the server drop a tool whose schema it would take. */
const isDropped = ({ target, fields }: Examination): boolean =>
  target.kind === 'actor' &&
  target.platform !== undefined &&
  (!target.definition || (target.platform.isStandby && fields.length === 0));

function driftOf(examination: Examination, listed: unknown): string | undefined {
  const { tool } = examination;
  if (!tool || isDropped(examination))
    return listed === undefined ? undefined : 'lists a tool that it was predicted to drop';
  if (listed === undefined) return 'does not list the tool';
  const [expected, real] = [JSON.parse(JSON.stringify(tool.inputSchema)), valueAt(listed, ['inputSchema'])];
  const fields = keysThatDiffer(expected.properties, valueAt(real, ['properties']));
  const parts = [...fields, ...keysThatDiffer(expected, real).filter((key) => key !== 'properties')];
  return parts.length === 0 ? undefined : `lists ${listOf(parts.map((part) => `"${part}"`))} otherwise than predicted`;
}

/** The examinations with what the server's listing shows of each, and the names that it lists. */
export async function compareListing(session: Session, planned: readonly Examination[]) {
  const { entries, cutShort } = await listTools(session);
  if (cutShort) throw new UserError(`Cannot read the listing of Apify's MCP server: ${cutShort}.`);
  const byName = new Map(entries.map((entry) => [valueAt(entry, ['name']), entry]));
  const examinations = planned.map((examination): Examination => {
    const listingDrift = driftOf(examination, byName.get(examination.model?.listing.tool.name));
    return { ...examination, server: { revision: session.greeting.revision, isApify: true, listingDrift } };
  });
  return { examinations, listed: new Set(byName.keys()) };
}
