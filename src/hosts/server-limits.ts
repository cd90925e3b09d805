import type { Evidence, Listing, Refusal } from './host.js';

/** What a host calls a server's tool. */
type Naming = (server: string, tool: string) => string;

/** A server with no name yet gets the shortest, so that no refusal rests on a name that firstcall made up. */
const serverOf = ({ server, isServerNamed }: Listing) => (isServerNamed ? server : 's');

export const longName = (most: number, evidence: Evidence, nameIn: Naming): Refusal => ({
  effect: 'drops the tool',
  evidence,
  advice: "Shorten the tool's name, or the server's.",
  find(listing) {
    const { length } = nameIn(serverOf(listing), listing.tool.name);
    const prefix = listing.isServerNamed ? `the server's name, "${listing.server}"` : 'the shortest name of a server';
    return length > most ? [{ what: `with ${prefix}, its name has ${length} characters, and ${most} fit` }] : [];
  },
});

/** The fault is the whole server's, so only the first tool past the limit carries it. */
export const tooManyTools = (most: number, evidence: Evidence, effect: string): Refusal => ({
  effect,
  evidence,
  advice: 'List fewer tools: merge some, or let users switch groups of them on.',
  find: ({ tool, toolNames }) =>
    toolNames[most] === tool.name ? [{ what: `the server lists ${toolNames.length} tools, and ${most} fit` }] : [],
});

/** Two tools whose names differ only in what the host cuts or replaces. The later one carries the fault. */
export function sharedName(evidence: Evidence, nameIn: Naming): Refusal {
  const firstByName = new WeakMap<readonly string[], Map<string, string>>();
  return {
    effect: 'cannot tell the tool from another',
    evidence,
    advice: 'Shorten the names, and make them differ in their first letters or digits.',
    find(listing) {
      const { tool, toolNames } = listing;
      if (toolNames.length < 2) return [];
      const shown = (name: string) => nameIn(serverOf(listing), name);
      if (!firstByName.has(toolNames))
        firstByName.set(toolNames, new Map(toolNames.toReversed().map((name) => [shown(name), name])));
      const first = firstByName.get(toolNames)?.get(shown(tool.name)) ?? tool.name;
      return first === tool.name ? [] : [{ what: `this tool and "${first}" both become "${shown(first)}"` }];
    },
  };
}
