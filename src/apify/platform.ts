import { type JsonObject, own } from '../json/values.js';
import { causeOf, Undetermined } from '../system/errors.js';
import type { InputSchema } from './actor.js';
import { valueWhenSent } from './defaults.js';
import { apifyMessages, type Faults, PlatformField } from './platform-field.js';

const NO_FIELDS = { properties: {} };

/** What the platform does with a run's input: it fills the defaults, then validates. */
export class Platform {
  /** Fields that the platform cannot compile, with the reason. */
  readonly broken = new Map<string, string>();
  private readonly fields = new Map<string, PlatformField>();
  private readonly mustBeSent: string[];
  /** The only fields that can matter to a call that leaves them out. */
  private readonly faultyWhenAbsent: PlatformField[];

  constructor(private readonly schema: InputSchema = NO_FIELDS) {
    const required = new Set(schema.required);
    for (const [name, field] of Object.entries(schema.properties)) {
      try {
        if (name !== '__proto__')
          this.fields.set(name, new PlatformField(name, field, this.fields.size, required.has(name)));
      } catch (error) {
        this.broken.set(name, causeOf(error));
      }
    }
    this.mustBeSent = [...required].filter((name) => this.fields.get(name)?.mustBeSent);
    this.faultyWhenAbsent = [...this.fields.values()].filter((field) => !this.accepts(field.name, undefined));
  }

  /** Whether one field is sound with this value, or left out if that is undefined. No answer if a pattern runs away. */
  accepts(name: string, value: unknown): boolean | undefined {
    const field = this.fields.get(name);
    try {
      return !field?.faultsOf(value);
    } catch (error) {
      if (error instanceof Undetermined) return undefined;
      throw error;
    }
  }

  /** Why one field's value is refused, if it is and that can be told. */
  fieldRefusal(name: string, value: unknown): string | undefined {
    const field = this.fields.get(name);
    const faults = field && this.accepts(name, value) === false ? field.faultsOf(value) : undefined;
    return faults && [...(faults.schema ?? []), ...faults.editor].join(', ');
  }

  /** The input that the Actor receives. */
  fill(sent: JsonObject): JsonObject {
    const input = { ...sent };
    for (const { name, schema, whenAbsent } of this.fields.values()) {
      if (Object.hasOwn(sent, name)) input[name] = valueWhenSent(schema, sent[name]);
      else if (whenAbsent !== undefined) input[name] = whenAbsent;
    }
    return input;
  }

  /** Why the platform refuses to start a run, if it does. Throws Undetermined when a pattern runs away. */
  refusal(sent: JsonObject): string | undefined {
    for (const [name, reason] of this.broken) return `The input schema does not compile: ${name}: ${reason}`;
    const faulty: { order: number; faults: Faults }[] = [];
    const judge = (field: PlatformField, value: unknown) => {
      const faults = field.faultsOf(value);
      if (faults) faulty.push({ order: field.order, faults });
    };
    let unknownKey: string | undefined;
    for (const name of Object.keys(sent)) {
      const field = this.fields.get(name);
      if (field) judge(field, sent[name]);
      else unknownKey ??= name;
    }
    for (const field of this.faultyWhenAbsent) if (own(sent, field.name) === undefined) judge(field, undefined);

    const rootFaults = this.rootFaults(sent, unknownKey);
    if (!rootFaults && faulty.length === 0) return undefined;
    const ordered = faulty.sort((a, b) => a.order - b.order).map(({ faults }) => faults);
    const first = rootFaults ?? ordered.find(({ schema }) => schema)?.schema ?? [];
    return [...first, ...ordered.flatMap(({ editor }) => editor)].join(', ') || undefined;
  }

  private rootFaults(sent: JsonObject, unknownKey: string | undefined): string[] | undefined {
    const worded = (keyword: string, params: JsonObject) =>
      apifyMessages([{ keyword, params, instancePath: '' }], NO_FIELDS, {});
    const isMissing = (name: string) => sent[name] === undefined && this.fields.get(name)?.whenAbsent === undefined;
    const missingProperty = this.mustBeSent.find(isMissing);
    if (missingProperty !== undefined) return worded('required', { missingProperty });
    if (unknownKey === undefined || this.schema.additionalProperties !== false) return undefined;
    return worded('additionalProperties', { additionalProperty: unknownKey });
  }
}
