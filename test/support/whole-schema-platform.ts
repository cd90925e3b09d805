import { validateInputUsingValidator } from '@apify/input_schema';
import { Ajv } from 'ajv';

/** The platform's validation done the slow, literal way: one Ajv function for the whole schema. */
export function wholeSchemaPlatform(schema) {
  const { $schema: _dialect, ...copy } = structuredClone(schema);
  copy.required = (copy.required ?? []).filter((name) => copy.properties[name].default === undefined);
  for (const field of copy.required.map((name) => copy.properties[name])) {
    if (field.type === 'array') field.minItems = Math.max(1, field.minItems ?? 0);
  }
  const validate = new Ajv({ strict: false, unicodeRegExp: false, logger: false }).compile(copy);
  return (filledInput) => {
    try {
      return (
        validateInputUsingValidator(validate, schema, filledInput)
          .map(({ message }) => message)
          .join(', ') || undefined
      );
    } catch {
      return 'crashes';
    }
  };
}
