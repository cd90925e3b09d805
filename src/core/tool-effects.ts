import type { Tool } from '../json/schema.js';
import { spaced } from '../text/words.js';

const READING =
  /\b(get|read|list|search|find|query|show|view|describe|inspect|look ?up|fetch|browse|count|explain|info|details?|status|docs?|check|validate|analy[sz]e|audit|lint|compare|diff|calculate|suggest|preview)\b/;
const WRITING =
  /\b(creat|add|insert|new|write|save|store|set|put|post|updat|edit|modif|patch|replac|append|renam|mov|copy|delet|remov|drop|clear|reset|purge|send|run|exec|sql|mark|approv|clos|cancel|archiv|import|upload|sync|install|generat|fix|out|in|off)(e|es|s|y|ute)?\b/;

export const isDestructive = ({ annotations }: Tool): boolean => annotations?.destructiveHint === true;

/** Whether a tool declares that it changes nothing, and no other hint says the opposite. */
export const isReadOnly = (tool: Tool): boolean => tool.annotations?.readOnlyHint === true && !isDestructive(tool);

/**
 * Whether a tool may be sent values that name real things, such as an id from a list.
 * Most servers set no hints, and then its name decides. That is never consent to call it.
 */
export function seemsToRead(tool: Tool): boolean {
  if (tool.annotations?.readOnlyHint !== undefined || isDestructive(tool)) return isReadOnly(tool);
  const words = spaced(String(tool.name));
  // After a leading verb, a word such as "install" or "run" is a noun, unless "and" or "or" joins a second verb.
  const isPlainRead = /^(get|list|search|read|describe) /.test(words) && !/\b(and|or|then)\b/.test(words);
  return isPlainRead || (READING.test(words) && !WRITING.test(words));
}
