import { spaced } from '../text/words.js';
import type { Naming } from './names.js';

export const REDACTED = '[secret]';

/** A template, a variable's name, or a value with its middle left out. */
const TEMPLATE =
  /^(<.*>|\[.*\]|\{.*\}|%\w+%|%[sd]|\$[A-Z_]+)$|\$\{|\{\{|\[secret\]|\.{3}|…|x{5}|X{4}|\*{3}|•{3}|^(.)\2*$/;
const INSTRUCTION = /^(\w+ ){0,3}(your|paste|insert|enter|replace|placeholder)\b|\bhere$/;
/** Made only of the words that describe a credential, such as "api-key" or "example password". */
const GENERIC =
  /^((my|an?|the|api|access|auth|bearer|basic|key|token|secret|pass|password|pwd|cookie|session|user|username|name|value|string|text|example|sample|demo|dummy|test|none|null|undefined|true|false|include|omit|same|origin|optional|required|change ?me|todo|redacted) ?)+$/;

/** Whether a value only shows where a credential goes. Such a value is neither hidden nor reported. */
export function isPlaceholder(value: string): boolean {
  const text = value.trim();
  if (TEMPLATE.test(text) && !/^[[{]\s*["{]\s*[^{]*":/.test(text)) return true;
  const words = text.length <= 80 ? spaced(text) : '';
  return INSTRUCTION.test(words) || GENERIC.test(words);
}

const kindOf = (char: string) => (char <= '9' ? 'digit' : char <= 'Z' ? 'upper' : 'lower');

/** How often a run of letters and digits changes between digits, capitals and small letters, as words seldom do. */
function changeRate(run: string): number {
  let changes = 0;
  for (let at = 1; at < run.length; at++) {
    const [before, here] = [kindOf(run.charAt(at - 1)), kindOf(run.charAt(at))];
    if (before !== here && !(before === 'upper' && here === 'lower')) changes++;
  }
  return changes / run.length;
}

const SHORTEST_RANDOM = 16;
const RANDOM_CHANGE_RATE = 0.22;
/** A wallet's or a contract's address, which is public. */
const CHAIN_ADDRESS = /^0x[\da-f]{40}$/i;

/** Whether a value looks machine-made, as a key does and a word, a path or a model's name does not. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || !/^[\w+/=.~:%|-]+$/.test(value) || CHAIN_ADDRESS.test(value)) return false;
  const runs = value.match(/[a-z\d]{4,}/gi) ?? [];
  const mixed = runs.filter((run) => changeRate(run) >= RANDOM_CHANGE_RATE).join('').length;
  const all = runs.join('');
  const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
  const isHex = /^[\da-f]{24,}$/i.test(value) && /\d/.test(value) && /[a-f]/i.test(value);
  return new Set(all).size >= 8 && (isUuid || isHex || (mixed >= SHORTEST_RANDOM && mixed >= all.length / 2));
}

const isPathOrUrl = (value: string) => /^(~?\.{0,2}\/|[a-z]:\\|[a-z]+:\/\/)/i.test(value);
const WORDS = /^\$?\p{L}{1,14}([-_. ]\p{L}{1,14})*$/u;
const SHORTEST_OPAQUE = 8;

/** Whether a value is no word, number, path or address, so that it would not turn up in a text by chance. */
export function isOpaque(value: string): boolean {
  if (value.length < SHORTEST_OPAQUE || /\s/.test(value) || CHAIN_ADDRESS.test(value)) return false;
  if (isPathOrUrl(value)) return false;
  return WORDS.test(value) ? /secret|token|passw/i.test(value) || looksRandom(value) : !/^[\d.,:-]{1,15}$/.test(value);
}

/** Whether a value is a credential, given what its name says. */
export function isSecretValue(value: string, naming: Naming | undefined): boolean {
  if (naming === undefined || value.trim() === '' || isPlaceholder(value)) return false;
  if (naming !== 'certain') return isOpaque(value) || looksRandom(value);
  // GOOGLE_APPLICATION_CREDENTIALS and PWD hold paths.
  return !/^(~?\.{0,2}\/[\w .@-]+){2,}\/?$/.test(value) || looksRandom(value);
}
