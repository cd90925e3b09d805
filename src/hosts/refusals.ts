import { hasType } from '../json/schema.js';
import { type Dialect, metaFault } from '../json/validator.js';
import { isObject } from '../json/values.js';
import type { Node } from '../json/walk.js';
import type { Fault, Listing, Refusal } from './host.js';

/** Makes a search from a test of one schema. */
export const inEachSchema =
  (test: (node: Node, listing: Listing) => string | false | undefined) =>
  (listing: Listing): Fault[] => {
    const faults: Fault[] = [];
    for (const node of listing.nodes) {
      const what = test(node, listing);
      if (what) faults.push({ node, what });
    }
    return faults;
  };

export const ITEMLESS = {
  what: 'is an array with no "items"',
  advice: 'Declare "items", such as {"type": "string"}.',
  applies: ({ schema }: Node): boolean => hasType(schema, 'array') && schema.items === undefined,
};

/** Only a schema that fails in its own dialect is put to the meta-schema, which takes long to compile. */
export function invalidAs(dialect: Dialect, { tool, compiles }: Listing): Fault[] {
  const fault = compiles ? undefined : metaFault(tool.inputSchema, dialect);
  return fault ? [{ what: `the schema is not valid as ${dialect} (${fault.message})`, path: fault.path }] : [];
}

/** For hosts that list tools with version 1 of the official TypeScript SDK, which checks the whole reply at once. */
export const sdkListing: Refusal = {
  effect: 'loses every tool of the server',
  evidence: 'ran',
  advice:
    'Give the tool a name and a schema of "type": "object", whose fields are objects and whose "required" is a list.',
  find({ sent, nodes, compiles }) {
    if (typeof sent.name !== 'string') return [{ what: 'the tool has no name' }];
    if (!isObject(sent.inputSchema) || sent.inputSchema.type !== 'object')
      return [{ what: 'the schema is not of "type": "object"' }];
    const { required = [], properties = {} } = sent.inputSchema;
    if (
      !compiles &&
      !(isObject(properties) && Array.isArray(required) && required.every((name) => typeof name === 'string'))
    )
      return [{ what: 'its "properties" or its "required" is malformed' }];
    return nodes
      .filter(({ literal, keyword, parent }) => literal && keyword === 'properties' && !parent?.parent)
      .filter(({ literal }) => !Array.isArray(literal?.value))
      .map((node) => ({ node, what: 'is not written as an object' }));
  },
};
