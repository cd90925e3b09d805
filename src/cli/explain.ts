import { readFileSync } from 'node:fs';
import { ruleTable } from '../report/rule-table.js';
import { RULE_IDS } from '../rules/index.js';
import { UserError } from '../system/errors.js';
import { packageFile } from '../system/package.js';
import { didYouMean } from '../text/near-miss.js';
import { defineCommand } from './command.js';
import { print, terminalOptions } from './terminal.js';

export function ruleNamed(name: string): string {
  const id = RULE_IDS.find((known) => known === name.trim().toLowerCase());
  if (id) return id;
  throw new UserError(`There is no rule "${name}".${didYouMean(name, RULE_IDS)} \`firstcall explain\` lists them.`);
}

export const command = defineCommand({
  options: (parser) =>
    parser.positional('rule', { describe: "A rule's id. Without one, lists the rules", type: 'string' }),
  async run({ rule }) {
    if (rule === undefined) {
      await print(ruleTable(terminalOptions().width));
      return 0;
    }
    await print(readFileSync(packageFile('docs', 'rules', `${ruleNamed(rule)}.md`), 'utf8'));
    return 0;
  },
});
