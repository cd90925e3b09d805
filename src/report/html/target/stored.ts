import { isObject, mapValues, own } from '../../../json/values.js';
import type { TargetData } from './data.js';

/** What stands for a part that is the same as in the original. A part that differs is in a list of one. */
const SAME = 0;

function shortened(value: unknown, original: unknown): unknown {
  if (value === original || JSON.stringify(value) === JSON.stringify(original)) return SAME;
  if (!isObject(value) || !isObject(original)) return [value];
  return mapValues(value, (inner, key) => (inner === undefined ? inner : shortened(inner, own(original, key))));
}

function restored(short: unknown, original: unknown): unknown {
  if (short === SAME) return original;
  if (!isObject(short) || !isObject(original)) return (short as unknown[])[0];
  return mapValues(short, (inner, key) => restored(inner, own(original, key)));
}

function withCopies(data: TargetData, change: typeof shortened): TargetData {
  const { tool, hosts, fields } = data.target;
  const listed = isObject(tool?.inputSchema?.properties) ? tool.inputSchema.properties : {};
  const changed = <T>(value: T, original: unknown) => (value === undefined ? value : (change(value, original) as T));
  const target = {
    ...data.target,
    hosts: hosts?.map((view) => ({ ...view, tool: changed(view.tool, tool) })),
    fields: fields.map((field) => ({ ...field, declared: changed(field.declared, own(listed, field.listedName)) })),
  };
  return { ...data, target };
}

/** Each host's tool and each declared field mostly repeat the listing, so only how they differ from it is stored. */
export const toStored = (data: TargetData): string => JSON.stringify(withCopies(data, shortened));

export const fromStored = (json: string): TargetData => withCopies(JSON.parse(json), restored);
