import type { Examination } from '../../core/rule.js';
import { isDestructive, seemsToRead } from '../../core/tool-effects.js';
import type { Tool } from '../../json/schema.js';
import { spaced } from '../../text/words.js';

const named = (words: RegExp) => (tool: Pick<Tool, 'name'>) => words.test(spaced(String(tool.name)));

export const creates = named(/\b(create|add|new|insert|write|save|store|upload|register|remember|import|plan\w*)\b/);
export const opens = named(
  /\b(open|init\w*|log ?in|sign ?in|auth\w*|connect|start|begin|set|select|use|load|session)\b/,
);
const removes = named(/\b(delete|remove|drop|clear|clean|reset|purge|close|log ?out|disconnect|stop|archive)\b/);

/**
 * Readers go first, so that each is tried before a tool that it may need, and lists come before what takes their ids.
 * Then things are made, changed and last removed.
 */
export function rankOf(examination: Examination): number {
  const tool = examination.tool as Tool;
  if (removes(tool) || (isDestructive(tool) && !creates(tool))) return 5;
  if (creates(tool) && !seemsToRead(tool)) return 2;
  if (opens(tool) && !named(/^(list|search|find)\b/)(tool)) return 4;
  if (!seemsToRead(tool)) return 3;
  return examination.fields.some(({ listedRequired }) => listedRequired) && !named(/\b(list|search|find)\b/)(tool)
    ? 1
    : 0;
}
