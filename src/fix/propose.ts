import type { Field, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Repair, Skipped, SubjectPolicy } from './repair.js';
import { askSubject, DEFAULTED_SUBJECT_RULES } from './repairs/ask-subject.js';
import { exampleSubject } from './repairs/example-subject.js';
import { itemType } from './repairs/item-type.js';
import { optionalSetting } from './repairs/optional-setting.js';
import { refuseBlanks } from './repairs/refuse-blanks.js';
import { stateLimits } from './repairs/state-limits.js';

const REPAIRERS = [optionalSetting, askSubject, exampleSubject, refuseBlanks, stateLimits, itemType];

export interface Checked {
  examination: Examination;
  report: TargetReport;
}

export interface Wishes {
  /** Repairs only the fields that these rules report. */
  rules?: readonly string[];
  /** One decision for every subject, or a function that is asked about each subject that has a default. */
  subjects?: SubjectPolicy | ((field: Field, target: string) => Promise<SubjectPolicy | undefined>);
}

export interface Proposal {
  repairs: Repair[];
  skipped: Skipped[];
  /** Subjects with a default, on which the author has not decided. */
  undecided: string[];
}

export async function propose({ examination, report }: Checked, { rules, subjects }: Wishes): Promise<Proposal> {
  const proposal: Proposal = { repairs: [], skipped: [], undecided: [] };
  const rulesByField = new Map<string | undefined, Set<string>>();
  for (const { field, rule } of report.findings) {
    if (rules?.includes(rule) ?? true)
      rulesByField.set(field, (rulesByField.get(field) ?? new Set<string>()).add(rule));
  }

  for (const field of examination.fields) {
    const reported = rulesByField.get(field.name) ?? new Set<string>();
    if (rules && reported.size === 0) continue;
    const needsDecision = field.kind === 'subject' && DEFAULTED_SUBJECT_RULES.some((rule) => reported.has(rule));
    const decided =
      typeof subjects !== 'function' ? subjects : needsDecision ? await subjects(field, report.name) : undefined;
    const policy = field.kind === 'subject' ? decided : undefined;
    if (needsDecision && !policy) proposal.undecided.push(field.name);
    if (subjects === 'example' && field.kind === 'setting' && field.listedRequired) {
      const cause = field.secret ? 'a secret never gets a default' : 'it is a setting with no default';
      proposal.skipped.push({ field: field.name, reason: `stays required, so {} is still refused: ${cause}.` });
    }
    for (const repairer of REPAIRERS) {
      const result = repairer({ examination, field, reported, policy });
      if (result && 'edits' in result) proposal.repairs.push(result);
      else if (result) proposal.skipped.push(result);
    }
  }
  return proposal;
}
