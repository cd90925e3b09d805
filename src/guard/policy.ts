export const DEFAULTS = { budget: 20_000, timeoutSecs: 300 };

export interface AskedField {
  lines?: boolean;
  optional?: boolean;
  description?: string;
}

export interface ToolPolicy {
  name: string;
  actor: string;
  description: string;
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
