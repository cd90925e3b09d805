import type { Probe } from '../src/core/probe.js';
import { seemsToRead } from '../src/core/tool-effects.js';
import { hasType } from '../src/json/schema.js';
import { isChoice, varied } from './variations.js';

/** Code that handles an option runs only when the option is sent. A switch is sent the other way from its default. */
export const optional: Probe = {
  name: 'optional',
  summary: 'A working call with one optional field set',
  priority: 17,
  depths: ['live'],
  invited: true,
  *calls({ control, fields, sample, tool, actor }) {
    if (!control || actor) return;
    for (const field of fields) {
      if (field.secret || Object.hasOwn(control.arguments ?? {}, field.listedName)) continue;
      // In a tool that writes, a switch such as `force` or `dryRun` is a safeguard.
      if (hasType(field.listed, 'boolean') && seemsToRead(tool))
        yield varied(control, field, field.listed.default !== true);
      // The choice probe sends each of a field's choices.
      else if (!isChoice(field) && sample(field) !== undefined) yield varied(control, field, sample(field));
    }
  },
};
