import { defineRule } from '../core/rule.js';
import { estimateTokens, tokensIn } from '../hosts/tokens.js';
import { own } from '../json/values.js';
import { propertiesOf } from '../json/walk.js';
import { listOf } from '../text/words.js';

interface Data {
  tokens: number;
  budget: number;
  dearest: { name: string; cost: number }[];
  isActor: boolean;
}

export const tokenBudget = defineRule<Data>({
  severity: 'error',
  summary: 'The tool costs more tokens than the budget allows, as estimated.',
  *find({ tool, model, fields, config: { tokenBudget: budget } }) {
    if (!tool || budget === undefined) return;
    const tokens = estimateTokens(tool);
    if (tokens <= budget) return;
    const parts = fields.map(({ name, listedName, declared }) => ({
      name: `"${name}"`,
      cost: tokensIn(own(propertiesOf(tool.inputSchema), listedName) ?? declared),
    }));
    parts.push({ name: 'its description', cost: tokensIn(tool.description ?? '') });
    const dearest = parts.sort((a, b) => b.cost - a.cost).slice(0, 3);
    yield { data: { tokens, budget, dearest, isActor: model !== undefined } };
  },
  word: ({ tokens, budget, dearest, isActor }) => ({
    message: `As listed, the tool costs an estimated ${tokens} tokens, ${tokens - budget} over the budget of ${budget}. The most go to ${listOf(dearest.map(({ name, cost }) => `${name} (${cost})`))}.`,
    advice: `Shorten descriptions, enums and ${isActor ? 'prefills, each of which is listed three times over' : 'examples'}.`,
  }),
});
