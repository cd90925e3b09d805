import type { ListedField, Probe } from '../src/core/probe.js';
import { seemsToRead } from '../src/core/tool-effects.js';
import { hasType } from '../src/json/schema.js';
import { isChoice, varied } from './variations.js';

/** An Actor's defaults are in every run already, and no sample would make sense as its code or its JSON. */
const isPlainText = ({ declared }: ListedField) =>
  declared.default === undefined && ['textfield', 'datepicker'].includes(declared.editor ?? '');

/** Code that handles an option runs only when the option is sent. A switch is sent the other way from its default. */
export const optional: Probe = {
  name: 'optional',
  summary: 'A working call with one optional field set',
  priority: 17,
  depths: ['dry-run', 'live'],
  invited: true,
  *calls({ control, fields, sample, tool, actor }) {
    // On Apify each call is a paid run, so an Actor's options are tried only in the dry run, which sees requests.
    if (!control || (actor && !control.observed?.requests)) return;
    for (const field of fields) {
      if (field.secret || Object.hasOwn(control.arguments ?? {}, field.listedName)) continue;
      // In a tool that writes, a switch such as `force` or `dryRun` is a safeguard.
      if (hasType(field.listed, 'boolean') && (actor || seemsToRead(tool)))
        yield varied(control, field, field.listed.default !== true);
      // The choice probe sends each of a field's choices.
      else if (!isChoice(field) && (!actor || isPlainText(field)) && sample(field) !== undefined)
        yield varied(control, field, sample(field));
    }
  },
};
