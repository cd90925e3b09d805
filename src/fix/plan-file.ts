import { isDeepStrictEqual } from 'node:util';
import { sizeDefect } from '../apify/defects.js';
import type { Field, Finding } from '../core/report.js';
import type { Config } from '../core/settings.js';
import type { ActorTarget, Target } from '../core/target.js';
import { type Comparison, compareVersions } from '../diff/compare.js';
import { withoutSecrets } from '../engine/conclude.js';
import { parseDocument } from '../json/document.js';
import { type Edit, editJson } from '../json/edit.js';
import { valueAt } from '../json/values.js';
import { secretsOf } from '../secrets/report.js';
import type { Found } from '../sources/discover.js';
import { readFound } from '../sources/load.js';
import { causeOf } from '../system/errors.js';
import { type Proposal, propose, type Wishes } from './propose.js';
import { type CallChange, changeOf, faultInCalls, faultInResult, identity } from './prove.js';
import type { Checked, Repair } from './repair.js';
import { DEFAULTED_SUBJECT_RULES } from './repairs/ask-subject.js';
import { oneOf } from './repairs/one-of.js';
import { Versions } from './versions.js';

/** The targets that have one schema file in common. */
export type Sharers = [Target, ...Target[]];

/** The same, perhaps yet to be read. */
export type FoundSharers = [Found, ...Found[]];

export const readSharers = (found: FoundSharers, { config }: FileOptions): Sharers =>
  found.map((entry) => readFound(entry, config?.owner)) as Sharers;

export interface FileOptions extends Wishes {
  config?: Config;
  /** False proves the repairs by the schemas alone. By default, JavaScript and TypeScript Actors get a dry run. */
  code?: boolean;
}

/** The proven repairs of one schema. Nothing has been written. */
export interface FixPlan extends Proposal {
  /** The Actors that share it. */
  targets: string[];
  path: string;
  /** Absent for a published Actor and for stdin, which have no file here. */
  file?: string;
  /** The whole text, secrets included, without a byte order mark. */
  before: string;
  after: string;
  /** What a diff of the two must hide. */
  secrets: string[];
  changes: CallChange[];
  /** The errors and warnings of the dry run that no repair mends. */
  codeFaults: Finding[];
  /** The schema's errors that no repair mends, apart from the defaults that `skipped` and `undecided` name. */
  schemaFaults: Finding[];
  /** Why the repairs were not tried on the Actor's code, where it has code. */
  whyCodeIsUnchecked?: string;
  /** The fields that `undecided` names, with their secrets hidden. */
  undecidedFields: Field[];
  /** The target could not be read, through no fault that its author could mend. */
  isUnread?: boolean;
}

/** The file's text, and what each of its Actors makes of it. */
interface Draft {
  text: string;
  checks: [Checked, ...Checked[]];
}

/** One repair can call for another, as when a subject that became required must then refuse blanks. */
const MOST_ROUNDS = 5;

const isSentence = (edit: Edit) => 'after' in edit;

const keyOf = ({ edits }: Repair) => JSON.stringify(edits);

function whyUnrepairable({ examination: { target, schemaProblems }, report }: Checked): string | undefined {
  if (target.kind === 'tool') return 'only the schemas of Actors can be repaired.';
  const defect = target.problems.find(({ rule }) => rule === 'invalid-schema') ?? schemaProblems[0];
  if (defect) return `Apify would not build it, so no repair can be proven. Mend this first: ${defect.message}`;
  return report.tool ? undefined : `${report.undetermined ?? report.findings[0]?.message}`;
}

/** Two sentences for one description are placed in two rounds, since the first decides where the second fits. */
function withoutClashes(repairs: Repair[]): Repair[] {
  const taken = new Set<string>();
  return repairs.filter(({ edits }) => {
    const texts = edits.filter(isSentence).map(({ path }) => JSON.stringify(path));
    if (texts.some((path) => taken.has(path))) return false;
    for (const path of texts) taken.add(path);
    return true;
  });
}

/** Makes one file's repairs, and keeps those that hold for every Actor that shares it. */
class FileRepair {
  readonly repairs: Repair[] = [];
  readonly changes: CallChange[] = [];

  constructor(
    private readonly actors: Versions[],
    private readonly wishes: Wishes,
    public draft: Draft,
  ) {}

  private async edited({ text, checks: [{ examination }] }: Draft, repairs: Repair[]): Promise<Draft> {
    const { source, path, name } = examination.target;
    const at = source?.at ?? [];
    const edits = repairs.flatMap((repair) => repair.edits.map((edit) => ({ ...edit, path: [...at, ...edit.path] })));
    const document = parseDocument(source?.document.file ?? path ?? name, editJson(text, edits));
    const checks = this.actors.map((versions) => {
      const target = versions.target as ActorTarget;
      const actor = { ...target.actor, schema: valueAt(document.value, at) };
      return versions.check({
        ...target,
        actor,
        source: source && { at, document: { ...source.document, ...document } },
      });
    });
    return { text: document.text, checks: (await Promise.all(checks)) as Draft['checks'] };
  }

  /** Adds repairs to those already made, or says why they do not hold. */
  private async attempt(candidates: Repair[]): Promise<string | undefined> {
    const before = this.draft;
    let [repairs, after] = [candidates, await this.edited(before, candidates)];
    // Once its subjects lose their defaults, an Actor may need one of them, which the same change must say.
    if (candidates.some(({ intends }) => intends === 'omission')) {
      const { repairs: notices } = await propose(after.checks[0], {}, oneOf);
      if (notices.length > 0) [repairs, after] = [[...repairs, ...notices], await this.edited(after, notices)];
    }
    const { source } = before.checks[0].examination.target;
    const oversize = source?.at.length === 0 && sizeDefect(Buffer.byteLength(after.text));
    if (oversize) return `Apify would not build the result: ${oversize.message}`;

    const comparisons: Comparison[] = [];
    for (const [at, was] of before.checks.entries()) {
      const is = after.checks[at] as Checked;
      const fault = faultInResult(repairs, was, is);
      if (fault) return fault;
      // A sentence in a description changes no call.
      if (repairs.every(({ edits }) => edits.every(isSentence))) continue;
      const comparison = await compareVersions(was.examination, is.examination, this.actors[at]?.executor);
      const broken = faultInCalls(repairs, was, comparison);
      if (broken) return broken;
      comparisons.push(comparison);
    }
    this.changes.push(...(comparisons[0]?.breaks ?? []).map((each) => changeOf(each, before.checks[0])));
    this.repairs.push(...repairs);
    this.draft = after;
    return undefined;
  }

  private tried = (candidates: Repair[]) =>
    this.attempt(candidates).catch((error) => `the edit fails: ${causeOf(error)}`);

  /** The repairs that all the Actors call for, and whatever is left alone. */
  private async proposal(): Promise<Proposal> {
    const [lead, ...others] = this.draft.checks;
    const proposal = await propose(lead, this.wishes);
    const theirs = await Promise.all(others.map((other) => propose(other, this.wishes)));
    const isAgreed = (repair: Repair) =>
      theirs.every(({ repairs }) => repairs.some(({ edits }) => isDeepStrictEqual(edits, repair.edits)));
    for (const { field } of proposal.repairs.filter((repair) => !isAgreed(repair)))
      proposal.skipped.push({ field, reason: 'is left alone: the Actors that share this file treat it differently.' });
    return { ...proposal, repairs: proposal.repairs.filter(isAgreed) };
  }

  /** Repairs until a round changes nothing, so that a second run has nothing to do. Gives what is left. */
  async run(): Promise<Omit<Proposal, 'repairs'>> {
    for (let round = 1; ; round++) {
      const { repairs, skipped, undecided } = await this.proposal();
      const made = new Set(this.repairs.map(keyOf));
      const candidates = round > MOST_ROUNDS ? [] : withoutClashes(repairs.filter((each) => !made.has(keyOf(each))));
      const { draft } = this;
      // Nearly always they hold together. Otherwise each is tried in turn, so that one does not hold up the rest.
      const isEachTried = candidates.length < 2 || (await this.tried(candidates)) !== undefined;
      for (const repair of isEachTried ? candidates : []) {
        const fault = await this.tried([repair]);
        if (fault) skipped.push({ field: repair.field, reason: `is left alone, because ${fault.replace(/\.$/, '')}.` });
      }
      if (this.draft === draft) return { skipped, undecided };
    }
  }
}

/** A default that stands in for a subject is a fault of the schema, though the dry run may be what shows it. */
const isCodeFault = ({ depth, severity, rule, data }: Finding) =>
  depth !== undefined && severity !== 'note' && rule !== 'default-overrides' && valueAt(data, ['kind']) !== 'default';

async function planWith(actors: Versions[], options: FileOptions): Promise<FixPlan> {
  const checks = (await Promise.all(actors.map((versions) => versions.check()))) as Draft['checks'];
  const [{ examination, report }] = checks;
  const { target } = examination;
  const document = target.source?.document;
  const text = document?.text ?? `${JSON.stringify((target.kind === 'actor' && target.actor.schema) || {}, null, 2)}\n`;
  const plan: FixPlan = {
    targets: actors.map((versions) => versions.target.name),
    path: target.path ?? target.name,
    file: document?.isStdin ? undefined : document?.file,
    before: text,
    after: text,
    secrets: [],
    repairs: [],
    skipped: [],
    undecided: [],
    undecidedFields: [],
    changes: [],
    codeFaults: [],
    schemaFaults: [],
  };
  const reason = whyUnrepairable(checks[0]);
  if (reason) {
    const isUnread = report.doubt !== undefined && target.kind === 'unreadable' && !report.accepted;
    return { ...plan, skipped: withoutSecrets(examination, [{ reason }], []), isUnread };
  }

  const work = new FileRepair(actors, options, { text, checks });
  const left = await work.run();
  const { repairs, changes, draft } = work;
  const isWanted = ({ rule }: Finding) => options.rules?.includes(rule) ?? true;
  const named = [...left.undecided, ...left.skipped.map(({ field }) => field)];
  const isSaid = ({ rule, field }: Finding) => named.includes(field) && DEFAULTED_SUBJECT_RULES.includes(rule);
  const remaining = new Set(draft.checks[0].report.findings.map(identity));
  // These are taken from before the repairs, so that their lines are those of the file on disk.
  const isSchemaFault = (finding: Finding) =>
    finding.severity === 'error' && remaining.has(identity(finding)) && !isCodeFault(finding) && !isSaid(finding);
  return {
    ...plan,
    ...left,
    repairs,
    changes,
    after: draft.text,
    secrets: repairs.length > 0 ? checks.flatMap((check) => secretsOf(check.examination)) : [],
    undecidedFields: draft.checks[0].report.fields.filter(({ name }) => left.undecided.includes(name)),
    codeFaults: draft.checks.flatMap((check) => check.report.findings.filter(isCodeFault).filter(isWanted)),
    schemaFaults: report.findings.filter(isSchemaFault).filter(isWanted),
    whyCodeIsUnchecked:
      repairs.length > 0 && options.code !== false
        ? checks.find(({ report }) => report.code?.reason)?.report.code?.reason
        : undefined,
  };
}

/** Works out and proves the repairs of one schema file. It takes plain data, gives plain data, and writes nothing. */
export async function planFile(sharers: Sharers, options: FileOptions): Promise<FixPlan> {
  const actors = sharers.map((target) => new Versions(target, options.config, options.code));
  try {
    return await planWith(actors, options);
  } finally {
    await Promise.all(actors.map((versions) => versions.close()));
  }
}
