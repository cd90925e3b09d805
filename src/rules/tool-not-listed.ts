import { defineRule, type Words } from '../core/rule.js';

/** What keeps a published Actor from agents, whatever its schema. */
const PUBLISHED = {
  'no-definition': {
    message: 'No agent will see this tool: its default build has no Actor definition, so the server drops it.',
    advice: 'Add .actor/actor.json, and build the Actor again.',
  },
  'full-permissions': {
    message:
      "It needs full permissions, so the server's search leaves it out, and a first call is refused until the user approves it in Apify Console.",
    advice: 'Switch it to limited permissions in Apify Console, if it can do without the rest.',
  },
  rental: {
    message:
      "It is a rental Actor, so the server's search leaves it out, and a first call is refused until the user rents it.",
    advice: 'Agents can find and pay for an Actor that is priced per event.',
  },
} satisfies Record<string, Words>;

type Data = { cause: keyof typeof PUBLISHED } | { cause: 'schema'; reason: string; field?: string };

export const toolNotListed = defineRule<Data>({
  severity: 'error',
  summary: 'The server would drop the tool, or leave it out of its search.',
  *find({ model, target }) {
    if (target.kind !== 'actor') return;
    const { platform, definition } = target;
    if (platform && !definition) yield { data: { cause: 'no-definition' } };
    else if (model?.unlisted) {
      const [field] = model.gate.broken.keys();
      yield { field, data: { cause: 'schema', reason: model.unlisted, field } };
    }
    // These keep out only other people's agents, which a private Actor never meets.
    if (!platform?.isPublic) return;
    if (platform.needsFullPermissions) yield { severity: 'warning', data: { cause: 'full-permissions' } };
    if (platform.isRental) yield { severity: 'warning', data: { cause: 'rental' } };
  },
  word(data) {
    if (data.cause !== 'schema') return PUBLISHED[data.cause];
    const advice =
      data.field === undefined
        ? 'Shorten the defaults, prefills and sub-schemas. A prefill is listed three times over.'
        : 'Make the field valid JSON Schema.';
    return { message: `No agent will see this tool: ${data.reason}.`, advice };
  },
});
