import type { JsonObject } from '../json/values.js';
import type { InputSchema } from './actor.js';

/** The form as it opens, which is what Apify's daily test sends. */
export function prefillInput(schema: InputSchema | undefined): JsonObject {
  const shown = Object.entries(schema?.properties ?? {}).map(([name, field]) => {
    const hasNoPrefill = field.type === 'boolean' || field.editor === 'hidden';
    return [name, hasNoPrefill ? field.default : field.prefill];
  });
  return Object.fromEntries(shown.filter(([, value]) => value !== undefined));
}
