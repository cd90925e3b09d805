import type { Field } from '../core/report.js';
import { staleDate } from '../rules/prefill-fails.js';
import type { Checked, Outcome, Repair, Repairer, Skipped, SubjectPolicy } from './repair.js';
import { askSubject, DEFAULTED_SUBJECT_RULES } from './repairs/ask-subject.js';
import { exampleSubject } from './repairs/example-subject.js';
import { itemType } from './repairs/item-type.js';
import { lackedFields, neededField } from './repairs/needed-field.js';
import { oneOf } from './repairs/one-of.js';
import { optionalSetting } from './repairs/optional-setting.js';
import { refuseBlanks } from './repairs/refuse-blanks.js';
import { relativeDate } from './repairs/relative-date.js';
import { stateLimits } from './repairs/state-limits.js';

/** These each decide whether a field may be omitted, so only the first that has a repair for it applies. */
const OMISSION_REPAIRERS = [optionalSetting, askSubject, exampleSubject, neededField];
const OTHER_REPAIRERS = [oneOf, relativeDate, refuseBlanks, stateLimits, itemType];

export interface Wishes {
  /** Repairs only the fields that these rules report. */
  rules?: readonly string[];
  /** One decision for every subject, or a decision for each by its name. */
  subjects?: SubjectPolicy | ReadonlyMap<string, SubjectPolicy>;
}

export interface Proposal {
  repairs: Repair[];
  skipped: Skipped[];
  /** Subjects with a default, on which the author has not decided. */
  undecided: string[];
}

function rulesByField(checked: Checked, rules: Wishes['rules']): Map<string | undefined, Set<string>> {
  const byField = new Map<string | undefined, Set<string>>();
  const note = (field: string | undefined, rule: string) => {
    if (rules?.includes(rule) ?? true) byField.set(field, (byField.get(field) ?? new Set<string>()).add(rule));
  };
  for (const { field, rule } of checked.report.findings) note(field, rule);
  for (const field of lackedFields(checked, 'needs').flat()) note(field, 'listed-call-fails');
  return byField;
}

/** A default that displaces a subject stands for one, whatever kind its field is taken for. */
const isSubject = ({ kind }: Field, reported: ReadonlySet<string>) =>
  kind === 'subject' || reported.has('default-overrides');

/** The repairs that a version's findings call for. None of them is proven yet. */
export async function propose(checked: Checked, { rules, subjects }: Wishes, only?: Repairer): Promise<Proposal> {
  const proposal: Proposal = { repairs: [], skipped: [], undecided: [] };
  const reportedRules = rulesByField(checked, rules);
  const ofActor = reportedRules.get(undefined);

  for (const field of checked.examination.fields) {
    const reported = reportedRules.get(field.name) ?? new Set<string>();
    if (ofActor?.has('prefill-fails') && staleDate(field)) reported.add('prefill-fails');
    if (rules && reported.size === 0) continue;
    const decided = typeof subjects === 'string' ? subjects : subjects?.get(field.name);
    const policy = isSubject(field, reported) ? decided : undefined;
    const hasExample = field.declared.default !== undefined && DEFAULTED_SUBJECT_RULES.some((id) => reported.has(id));
    if (isSubject(field, reported) && hasExample && !policy) proposal.undecided.push(field.name);

    const context = { ...checked, field, reported, policy };
    let isOmissionSettled = false;
    for (const repairer of only ? [only] : [...OMISSION_REPAIRERS, ...OTHER_REPAIRERS]) {
      const isAboutOmission = OMISSION_REPAIRERS.includes(repairer);
      const outcome: Outcome = isAboutOmission && isOmissionSettled ? undefined : await repairer(context);
      if (!outcome) continue;
      if ('edits' in outcome) proposal.repairs.push(outcome);
      else proposal.skipped.push(outcome);
      isOmissionSettled ||= isAboutOmission && 'edits' in outcome;
    }
  }
  return proposal;
}
