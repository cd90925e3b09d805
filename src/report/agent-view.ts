import { listingLosses } from '../apify/losses.js';
import type { Field, HostView, TargetReport } from '../core/report.js';
import type { Schema } from '../json/schema.js';
import { isObject, own } from '../json/values.js';

export interface FieldView {
  name: string;
  /** The author's field. Absent for one that the server or a host adds. */
  field?: Field;
  /** What the agent gets. Absent when the field does not reach it. */
  shown?: Schema;
  isShownRequired: boolean;
  losses: string[];
}

/** Field by field, what the agent is shown beside what was lost on the way: in the listing, then in a host. */
export function agentView(target: TargetReport, host?: HostView): FieldView[] {
  const schema = (host ?? target).tool?.inputSchema;
  const properties = isObject(schema?.properties) ? schema.properties : {};
  const required = new Set(Array.isArray(schema?.required) ? schema.required : []);
  const byListedName = new Map(target.fields.map((field) => [field.listedName, field]));
  return [...new Set([...byListedName.keys(), ...Object.keys(properties)])].map((name) => {
    const field = byListedName.get(name);
    const lostInListing = field && target.tool && target.kind === 'actor' ? listingLosses(field, target.tool) : [];
    const lostInHost = (host?.losses ?? [])
      .filter((loss) => loss.field === name)
      .map(({ what }) => `${host?.host}: ${what}`);
    return {
      name,
      field,
      shown: own(properties, name),
      isShownRequired: required.has(name),
      losses: [...lostInListing, ...lostInHost],
    };
  });
}
