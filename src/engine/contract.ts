import type { ActorModel } from '../apify/model.js';
import type { ListedField } from '../core/probe.js';
import type { Field } from '../core/report.js';
import type { SchemaProblem } from '../core/rule.js';
import type { Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import type { Sample } from '../synthesis/sample.js';

/** What a target promises and what it takes, in the same terms for an Actor and for any other tool. */
export interface Contract {
  model?: ActorModel;
  /** Absent when there is nothing to call. */
  tool?: Tool;
  schemaProblems: SchemaProblem[];
  fields: Field[];
  listedFields: ListedField[];
  accepts(field: Field, value: unknown): boolean;
  synthesize(field: Field): Sample | undefined;
  /** Whether a call fails unless it has this field. */
  needs(field: Field): boolean;
  /** Why a call is not accepted, if it is not. */
  refusal(args: JsonObject): string | undefined;
  /** For a schema whose root asks for more than its required fields, as a union does. */
  wholeCall?(isAccepted: (args: JsonObject) => boolean): JsonObject | undefined;
}

export const uncallable = (schemaProblems: SchemaProblem[], model?: ActorModel): Contract => ({
  model,
  schemaProblems,
  fields: [],
  listedFields: [],
  accepts: () => false,
  synthesize: () => undefined,
  needs: () => false,
  refusal: () => 'there is nothing to call',
});
