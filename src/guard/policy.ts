import { isObject } from '../json/values.js';

export const DEFAULTS = { budget: 20_000, timeoutSecs: 300 };

export interface AskedField {
  lines?: boolean;
  optional?: boolean;
  description?: string;
  enum?: (string | number)[];
}

export interface ToolPolicy {
  name: string;
  actor: string;
  description: string;
  hints?: Partial<Record<'readOnlyHint' | 'destructiveHint' | 'idempotentHint' | 'openWorldHint', boolean>>;
  ask: Record<string, AskedField>;
  pin?: Record<string, unknown>;
  allowDefault?: string[];
  expect?: Record<string, unknown>;
  select?: string[];
  together?: string[][];
  budget?: number;
  timeoutSecs?: number;
  maxUsd?: number;
}

/** The contents of a policy file. */
export interface Policy {
  formatVersion: 1;
  tools: ToolPolicy[];
}

/** The field that a value of `expect` refers to, if it is written as `{ "$request": "field" }`. */
export const requestedField = (expected: unknown): string | undefined =>
  isObject(expected) && typeof expected.$request === 'string' ? expected.$request : undefined;
