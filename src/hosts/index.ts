import type { TargetReport } from '../contracts/report.js';
import type { Examination } from '../contracts/rule.js';

export const HOST_NAMES = ['codex', 'claude-code', 'gemini-cli', 'vscode', 'openai-strict', 'n8n'] as const;

export function describeHosts(_examination: Examination): Pick<TargetReport, 'tokens' | 'hosts' | 'rejectedBy'> {
  return {};
}
