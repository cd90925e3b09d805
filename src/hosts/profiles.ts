import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { cursor } from './cursor.js';
import { geminiCli } from './gemini-cli.js';
import type { Host } from './host.js';
import { n8n } from './n8n.js';
import { openaiStrict } from './openai-strict.js';
import { vscode } from './vscode.js';

export const HOST_NAMES = ['codex', 'claude-code', 'gemini-cli', 'vscode', 'cursor', 'openai-strict', 'n8n'] as const;
export type HostName = (typeof HOST_NAMES)[number];

export const HOSTS: Record<HostName, Host> = {
  codex,
  'claude-code': claudeCode,
  'gemini-cli': geminiCli,
  vscode,
  cursor,
  'openai-strict': openaiStrict,
  n8n,
};

/** Each once and in a fixed order, with `all` spelled out. */
export const chosenHosts = (given: readonly string[] = []): HostName[] =>
  given.length === 0 ? [] : HOST_NAMES.filter((name) => given.includes(name) || given.includes('all'));
