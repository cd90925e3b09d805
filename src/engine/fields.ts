import type { Field } from '../core/report.js';
import type { TargetSettings } from '../core/settings.js';
import type { Schema } from '../json/schema.js';
import { isSecretField } from '../secrets/names.js';
import { type Inference, inferKind, type Place, placeAfter } from './subjects.js';

function configuredKind(name: string, { subjects, settings }: TargetSettings): Inference | undefined {
  if (subjects?.includes(name)) return { kind: 'subject', because: 'the config says so' };
  return settings?.includes(name) ? { kind: 'setting', because: 'the config says so' } : undefined;
}

export function describeFields(
  declaredRoot: Schema,
  listedRoot: Schema,
  settings: TargetSettings,
  listedNameOf = (name: string) => name,
): Field[] {
  const requiredNames = new Set(declaredRoot.required);
  const listedRequiredNames = new Set(listedRoot.required);
  let place: Place = {};
  return Object.entries(declaredRoot.properties ?? {}).map(([name, declared]) => {
    const required = requiredNames.has(name);
    if (typeof declared.sectionCaption === 'string') place.section = declared.sectionCaption;
    const { kind, because, unsure } = configuredKind(name, settings) ?? inferKind(name, declared, required, place);
    place = placeAfter(place, kind, required);
    const listedRequired = listedRequiredNames.has(name);
    return {
      name,
      listedName: listedNameOf(name),
      declared,
      required,
      listedRequired,
      kind,
      because,
      unsure,
      secret: isSecretField(name, declared),
    };
  });
}
