import { failed, getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import type { Field } from '../src/core/report.js';
import { mentions, partsFilledBy } from '../src/core/traces.js';
import { isBlank, own, without } from '../src/json/values.js';
import { alone } from './alone.js';
import { otherValue } from './other-value.js';
import { isChoice } from './variations.js';

/** Where a subject failed, or made no difference to the requests, tries whether another field's default is what kept it out. */
export const noDefault: Probe = {
  name: 'no-default',
  summary: 'A call whose subject went unused, as if another field had no default',
  priority: 10,
  round: 4,
  depths: ['dry-run', 'run'],
  *calls({ control, fields, made }) {
    if (!getsFar(control)) return;
    const rivalsOf = (subject: Field) =>
      fields.filter(
        (field) =>
          field !== subject &&
          !isChoice(field) &&
          !isBlank(field.declared.default) &&
          (field.kind === 'subject' || /id$/i.test(field.name)),
      );
    for (const call of made(alone).filter(failed)) {
      const subject = fields.find(({ name, kind }) => name === call.field && kind === 'subject');
      for (const { name } of subject ? rivalsOf(subject) : [])
        yield { field: call.field, variant: `${name}:clashes`, arguments: call.arguments, withoutDefault: name };
    }
    for (const call of made(otherValue).filter(getsFar)) {
      const subject = fields.find(({ name, kind }) => name === call.field && kind === 'subject');
      const value = own(call.arguments, subject?.listedName ?? '');
      if (!subject || partsFilledBy(value, call.observed, control.observed).length > 0) continue;
      for (const { name, listedName, declared } of rivalsOf(subject)) {
        if (!mentions(call.observed, own(call.arguments, listedName) ?? declared.default)) continue;
        const sent = without(call.arguments ?? {}, listedName);
        const pair = { field: subject.name, isMadeUp: true };
        yield { ...pair, variant: name, arguments: sent };
        yield { ...pair, variant: `${name}:removed`, arguments: sent, withoutDefault: name };
        yield {
          ...pair,
          variant: `${name}:neither`,
          arguments: without(sent, subject.listedName),
          withoutDefault: name,
        };
      }
    }
  },
};
