import { parse } from 'shell-quote';
import { own } from '../json/values.js';

export type Variables = Readonly<Record<string, string>>;

/** Longer text is no start command, and variables that are built from each other could grow without end. */
const MAX_CHARACTERS = 8192;
const REDIRECTIONS = new Set(['>', '>>', '>&', '<', '<&', '<<<']);

function tokensOf(text: string, variables: Variables): ReturnType<typeof parse> {
  const lookUp = (expression: string) => {
    const [name = '', fallback = ''] = expression.split(/:?-(.*)/s);
    return (own(variables, name) || fallback).slice(0, MAX_CHARACTERS / 8);
  };
  try {
    return text.length > MAX_CHARACTERS ? [] : parse(text, lookUp);
  } catch {
    // A shell would refuse it too, as with an unclosed `${`.
    return [];
  }
}

/** The simple commands in a line of shell, as their words, without redirections and comments. */
export function stepsOf(text: string, variables: Variables = {}): string[][] {
  const steps: string[][] = [[]];
  let isRedirected = false;
  for (const token of tokensOf(text, variables)) {
    const step = steps.at(-1) as string[];
    if (typeof token === 'string' || 'pattern' in token) {
      if (!isRedirected) step.push(typeof token === 'string' ? token : token.pattern);
      isRedirected = false;
    } else if ('op' in token && REDIRECTIONS.has(token.op)) {
      if (/^[12]$/.test(step.at(-1) ?? '')) step.pop();
      isRedirected = true;
    } else steps.push([]);
  }
  return steps.filter((step) => step.length > 0);
}

export const wordsOf = (text: string, variables: Variables): string[] => stepsOf(text, variables).flat();
