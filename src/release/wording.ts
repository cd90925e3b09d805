import { type Difference, fieldOf } from '../apify/differences.js';
import type { UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { paragraph } from '../text/layout.js';
import { listOf, plural, quote } from '../text/words.js';
import type { Attempt } from './journal.js';
import type { Plan } from './plan.js';
import { ReleaseProblem } from './problem.js';
import { versionOf } from './remote-actor.js';
import type { ShipResult } from './ship.js';

export function problemText(lead: string, problem: UserError, width: number, indent = ''): string {
  const details = problem instanceof ReleaseProblem ? problem.details : [];
  const lines = details.map((line) => paragraph(line, width, `${indent}  `));
  return paragraph(`${lead}${problem.message}`, width, indent) + lines.join('');
}

function placeOf(difference: Difference): string {
  const [field, [keyword]] = [fieldOf(difference), difference.path];
  if (field !== undefined) return quote(field);
  return keyword === undefined ? 'that only one side has one' : `its ${keyword}`;
}

function stepText(step: Plan['steps'][number], width: number): string {
  const { local, folder, actor, build, version, tag, differences, problem } = step;
  const places = new Set(differences.map(placeOf));
  const variables = Object.keys(local.definition?.environmentVariables ?? {});
  const byDefault = actor.defaultRunOptions?.build ?? tag;
  const lines = [
    places.size > 0 ? `The schema differs in ${listOf([...places], 8)}.` : 'The schema is the published one.',
    `${versionOf(actor, version) ? 'Replaces the source of' : 'Creates'} version ${version}, then moves "${tag}" off build ${build.buildNumber}.`,
    variables.length > 0 && `Sets the environment variables ${listOf(variables, 8)} from actor.json.`,
    byDefault !== tag && `Callers get "${byDefault}" by default, which stays as it is.`,
  ];
  return (
    paragraph(`${local.name} (${displayPath(folder)})`, width, '  ') +
    lines.map((line) => (line ? paragraph(line, width, '    ') : '')).join('') +
    (problem ? problemText('The release will stop here, because ', problem, width, '    ') : '')
  );
}

export function planText({ steps, refused, upToDate, resumes }: Plan, unsettled: Attempt[], width: number): string {
  const heading = resumes ? `Resume the release of ${resumes.startedAt} with` : 'Ship';
  const abandoned = unsettled.filter(({ name }) => !steps.some(({ local }) => local.name === name));
  return [
    steps.length > 0 &&
      `${heading} ${plural(steps.length, 'Actor')}:\n${steps.map((step) => stepText(step, width)).join('')}`,
    abandoned.length > 0 &&
      paragraph(
        `Clear the candidate tags that a killed release left on ${listOf(abandoned.map(({ name }) => name))}.`,
        width,
      ),
    refused.length > 0 &&
      `Refused:\n${refused.map(({ name, problem }) => problemText(`${name}: `, problem, width, '  ')).join('')}`,
    upToDate.length > 0 && paragraph(`Up to date: ${listOf(upToDate, 8)}.`, width),
  ]
    .filter(Boolean)
    .join('\n');
}

function standingOf({ state, tag, version, build, isUploaded }: Attempt): string | undefined {
  if (state === 'shipped') return `It was shipped all the same: "${tag}" is on build ${build?.number}.`;
  if (state !== 'stopped' || !isUploaded) return undefined;
  return `ship did not move "${tag}". Version ${version} holds the new source, so a build started by hand would release it.`;
}

/** What is left to say once a release has ended. */
export function outcomeText({ steps }: Plan, result: ShipResult, journalFile: string, width: number): string {
  const { stop, attempts, unsettled } = result;
  const lastOf = (name: string) => attempts.findLast((attempt) => attempt.name === name);
  const stopped = stop && lastOf(stop.name);
  const rest = steps.map(({ local }) => local.name).filter((name) => lastOf(name)?.state !== 'shipped');
  const sentences = [
    stopped && standingOf(stopped),
    rest.length > 0 && `Not shipped: ${listOf(rest, 8)}. The same command goes on from here.`,
    attempts.some(({ state }) => state === 'shipped') &&
      `\`firstcall ship --rollback\` restores the builds in ${displayPath(journalFile)}.`,
  ];
  return [
    stop ? problemText(`Stopped at ${stop.name}: `, stop.problem, width) : '',
    ...unsettled.map(({ name, problem }) =>
      problemText(`${name} may still have a candidate tag, until ship runs again: `, problem, width),
    ),
    ...sentences.map((sentence) => (sentence ? paragraph(sentence, width) : '')),
  ].join('');
}

export function rollbackText(attempts: Attempt[], width: number): string {
  const lines = attempts.map(({ name, tag, previous, state, build }) =>
    state === 'shipped'
      ? `${name}: move "${tag}" from build ${build?.number} back to ${previous.number}.`
      : `${name}: end its unfinished push, and see that "${tag}" is on build ${previous.number}.`,
  );
  return `Roll back:\n${lines.map((line) => paragraph(line, width, '  ')).join('')}`;
}
