import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { noProxy } from '../../probes/no-proxy.js';
import { sizeDefect } from '../apify/defects.js';
import { examineTarget } from '../check.js';
import type { Config } from '../core/settings.js';
import type { ActorTarget, Target } from '../core/target.js';
import { judge } from '../engine/judge.js';
import { parseDocument } from '../json/document.js';
import { editJson } from '../json/edit.js';
import { valueAt } from '../json/values.js';
import { causeOf } from '../system/errors.js';
import { type CallChange, changedCalls } from './changes.js';
import { type Checked, type Proposal, propose, type Wishes } from './propose.js';
import { objection } from './prove.js';
import type { Repair } from './repair.js';

export interface FixOptions extends Wishes {
  config?: Config;
}

/** The proven repairs of one schema. Nothing has been written. */
export interface FixPlan extends Proposal {
  /** The Actors that share it. */
  targets: string[];
  path: string;
  /** Absent for a published Actor, which has no file here. */
  file?: string;
  /** Without a byte order mark. */
  before: string;
  after: string;
  changes: CallChange[];
}

type Sharers = [Target, ...Target[]];

function bySchemaFile(targets: Iterable<Target>): Sharers[] {
  const groups = new Map<unknown, Sharers>();
  for (const target of targets) {
    const key = target.kind === 'actor' && target.source ? realpathSync(target.source.document.file) : target;
    groups.set(key, [...(groups.get(key) ?? []), target] as Sharers);
  }
  return [...groups.values()];
}

function checked(target: Target, config: Config | undefined): Checked {
  const examination = examineTarget(target, { config, probes: [noProxy] });
  return { examination, report: judge(examination) };
}

function whyUnrepairable({ examination: { target, schemaProblems }, report }: Checked): string | undefined {
  if (target.kind === 'tool') return 'only the schemas of Actors can be repaired.';
  const defect = target.problems.find(({ rule }) => rule === 'invalid-schema') ?? schemaProblems[0];
  if (defect) return `Apify would not build it, so no repair can be proven. Mend this first: ${defect.message}`;
  return report.tool ? undefined : `${report.undetermined ?? report.findings[0]?.message}`;
}

async function planFile(sharers: Sharers, options: FixOptions): Promise<FixPlan> {
  const [first] = sharers;
  const { source } = first;
  const text =
    source?.document.text ?? `${JSON.stringify((first.kind === 'actor' && first.actor.schema) || {}, null, 2)}\n`;
  const at = source?.at ?? [];
  const targets = sharers.map(({ name }) => name);
  const plan: FixPlan = {
    targets,
    path: first.path ?? first.name,
    file: source?.document.file,
    before: text,
    after: text,
    repairs: [],
    skipped: [],
    undecided: [],
    changes: [],
  };

  const [lead, ...others] = sharers.map((target) => checked(target, options.config)) as [Checked, ...Checked[]];
  const reason = whyUnrepairable(lead);
  if (reason) return { ...plan, skipped: [{ reason }] };

  const { repairs, skipped, undecided } = await propose(lead, options);
  Object.assign(plan, { skipped, undecided });
  const viewOf = ({ report }: Checked, name: string) => [
    report.fields.find((field) => field.name === name)?.kind,
    report.findings.filter(({ field }) => field === name).map(({ rule }) => rule),
  ];
  const agreed = repairs.filter(({ field }) =>
    others.every((other) => isDeepStrictEqual(viewOf(other, field), viewOf(lead, field))),
  );
  for (const { field } of repairs.filter((repair) => !agreed.includes(repair))) {
    skipped.push({
      field,
      reason: 'is left alone: the config treats it differently in the Actors that share this file.',
    });
  }

  let result = lead;
  /** Adds repairs to the plan if, with those already in it, they hold for every Actor. Otherwise says why not. */
  function attempt(candidates: Repair[]): string | undefined {
    const all = [...plan.repairs, ...candidates];
    try {
      const after = editJson(
        text,
        all.flatMap(({ edits }) => edits.map((edit) => ({ ...edit, path: [...at, ...edit.path] }))),
      );
      const oversize = source && at.length === 0 && sizeDefect(Buffer.byteLength(after));
      if (oversize) return `Apify would not build the result: ${oversize.message}`;
      const schema = valueAt(parseDocument(plan.path, after).value, at);
      const pairs = [lead, ...others].map((before) => {
        const target = before.examination.target as ActorTarget;
        return {
          before,
          after: checked({ ...target, source: undefined, actor: { ...target.actor, schema } }, options.config),
        };
      });
      const fault = pairs.map((pair) => objection(all, pair.before, pair.after)).find(Boolean);
      if (fault) return fault;
      Object.assign(plan, { repairs: all, after });
      result = pairs[0]?.after ?? result;
      return undefined;
    } catch (error) {
      return `the edit fails: ${causeOf(error)}`;
    }
  }

  // Nearly always they hold together. Otherwise each is tried in turn, so that one does not hold up the rest.
  for (const repair of agreed.length > 0 && attempt(agreed) ? agreed : []) {
    const fault = attempt([repair]);
    if (fault) skipped.push({ field: repair.field, reason: `is left alone, because ${fault.replace(/\.$/, '')}.` });
  }
  return result === lead ? plan : { ...plan, changes: changedCalls(lead.examination, result.examination) };
}

/** Works out and proves the repairs, one schema file at a time. */
export async function* planFixes(targets: Iterable<Target>, options: FixOptions = {}): AsyncIterable<FixPlan> {
  for (const sharers of bySchemaFile(targets)) yield await planFile(sharers, options);
}
