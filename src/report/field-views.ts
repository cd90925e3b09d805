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

/** The HTML page runs this too, so it is given what the listing loses of each of the target's fields. */
export function fieldViews(target: TargetReport, listingLosses: string[][], host?: HostView): FieldView[] {
  const schema = (host ?? target).tool?.inputSchema;
  const properties = isObject(schema?.properties) ? schema.properties : {};
  const required = new Set(Array.isArray(schema?.required) ? schema.required : []);
  const byListedName = new Map(
    target.fields.map((field, at) => [field.listedName, { field, lost: listingLosses[at] }]),
  );
  return [...new Set([...byListedName.keys(), ...Object.keys(properties)])].map((name) => {
    const { field, lost: lostInListing = [] } = byListedName.get(name) ?? {};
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
