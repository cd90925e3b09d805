import type { UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { paragraph } from '../text/layout.js';
import { listOf, plural, quote } from '../text/words.js';
import { backupFile, readBackup } from './backup.js';
import { declaredVariables } from './compare-source.js';
import type { Attempt, Journal } from './journal.js';
import type { Plan } from './plan.js';
import { ReleaseProblem } from './problem.js';
import { versionOf } from './remote-actor.js';
import type { ShipResult } from './ship.js';

export function problemText(lead: string, problem: UserError, width: number, indent = ''): string {
  const details = problem instanceof ReleaseProblem ? problem.details : [];
  const lines = details.map((line) => paragraph(line, width, `${indent}  `));
  return paragraph(`${lead}${problem.message}`, width, indent) + lines.join('');
}

const fileList = (verb: string, names: string[]) => names.length > 0 && `${verb} ${listOf(names, Infinity)}.`;

function stepText(step: Plan['steps'][number], width: number): string {
  const { local, folder, actor, build, version, tag, differences, source, problem } = step;
  const placeOf = ({ field }: { field?: string }) => (field === undefined ? 'its top-level keys' : quote(field));
  const places = differences.map(placeOf);
  const breaking = differences.filter(({ isBreaking }) => isBreaking).map(placeOf);
  const variables = Object.keys(declaredVariables(local));
  const secrets = (versionOf(actor, version)?.envVars ?? []).flatMap(({ name = '', isSecret }) =>
    isSecret && variables.includes(name) ? name : [],
  );
  const byDefault = actor.defaultRunOptions?.build ?? tag;
  const lines = [
    places.length > 0 ? `The schema differs in ${listOf(places, 8)}.` : 'The schema is the published one.',
    breaking.length > 0 &&
      `Breaks calls that the published schema takes, in ${listOf(breaking, 8)}. \`firstcall verify\` shows them.`,
    `${versionOf(actor, version) ? 'Replaces the source of' : 'Creates'} version ${version}, then moves "${tag}" off build ${build.buildNumber}.`,
    source.isLive === 'likely' &&
      `The files are those on Apify, but nothing shows that build ${build.buildNumber} was made from them.`,
    fileList('Adds', source.changes.added),
    fileList('Changes', source.changes.changed),
    fileList('Removes', source.changes.removed),
    fileList('Does not upload', source.withheld),
    fileList('Overwrites the changes made on Apify to', source.remoteEdits),
    variables.length > 0 && `Sets the environment variables ${listOf(variables, 8)} from actor.json.`,
    secrets.length > 0 && `Apify does not reveal secrets, so a rollback leaves the new value of ${listOf(secrets, 8)}.`,
    byDefault !== tag && `Callers get "${byDefault}" by default, which stays as it is.`,
  ];
  return (
    paragraph(`${local.name} (${displayPath(folder)})`, width, '  ') +
    lines.map((line) => (line ? paragraph(line, width, '    ') : '')).join('') +
    (problem ? problemText('The release will stop here, because ', problem, width, '    ') : '')
  );
}

export function planText(plan: Plan, unsettled: Attempt[], width: number): string {
  const { steps, refused, upToDate, codeDiffers, resumes } = plan;
  const heading = resumes ? `Resume the release of ${resumes.startedAt} with` : 'Ship';
  const abandoned = unsettled.filter(({ name }) => !steps.some(({ local }) => local.name === name));
  return [
    steps.length > 0 &&
      `${heading} ${plural(steps.length, 'Actor')}:\n${steps.map((step) => stepText(step, width)).join('')}`,
    abandoned.length > 0 &&
      paragraph(`End the pushes that a killed release left on ${listOf(abandoned.map(({ name }) => name))}.`, width),
    refused.length > 0 &&
      `Refused:\n${refused.map(({ name, problem }) => problemText(`${name}: `, problem, width, '  ')).join('')}`,
    codeDiffers.length > 0 &&
      paragraph(`Same schema, but the code may differ. Name them to ship them: ${listOf(codeDiffers, 8)}.`, width),
    upToDate.length > 0 && paragraph(`Up to date: ${listOf(upToDate, 8)}.`, width),
  ]
    .filter(Boolean)
    .join('\n');
}

/** What has become of the version's source, after an attempt was stopped or rolled back. */
export function sourceText(attempt: Attempt, journal: Journal): string {
  const { version, isUploaded } = attempt;
  if (isUploaded === false) return `Version ${version} has its earlier source back.`;
  if (!isUploaded) return `The source of version ${version} was not changed.`;
  return readBackup(journal, attempt)?.before
    ? `Version ${version} was edited after the push, so its source was left alone. The earlier one is in ${displayPath(backupFile(journal, attempt))}.`
    : `Version ${version} keeps the new source, since no earlier one was saved. A build started by hand would release it.`;
}

function stoppedAttemptText(attempt: Attempt, journal: Journal): string | undefined {
  const { state, tag, build } = attempt;
  if (state === 'shipped') return `It was shipped all the same: "${tag}" is on build ${build?.number}.`;
  return state === 'stopped' ? `"${tag}" was not moved. ${sourceText(attempt, journal)}` : undefined;
}

/** What is left to say once a release has ended. */
export function outcomeText({ steps }: Plan, result: ShipResult, journal: Journal, width: number): string {
  const { stop, attempts, unsettled } = result;
  const lastOf = (name: string) => attempts.findLast((attempt) => attempt.name === name);
  const stopped = stop && lastOf(stop.name);
  const rest = steps.map(({ local }) => local.name).filter((name) => lastOf(name)?.state !== 'shipped');
  const sentences = [
    stopped && stoppedAttemptText(stopped, journal),
    rest.length > 0 && `Not shipped: ${listOf(rest, 8)}. The same command goes on from here.`,
    attempts.some(({ state }) => state === 'shipped') &&
      `\`firstcall ship --rollback\` undoes this release, from ${displayPath(journal.file)}.`,
  ];
  return [
    stop ? problemText(`Stopped at ${stop.name}: `, stop.problem, width) : '',
    ...unsettled.map(({ name, problem }) =>
      problemText(`${name} may still have a candidate tag and the new source, until ship runs again: `, problem, width),
    ),
    ...sentences.map((sentence) => (sentence ? paragraph(sentence, width) : '')),
  ].join('');
}

export function rollbackText(attempts: Attempt[], width: number): string {
  const lines = attempts.map(({ name, tag, previous, state, build }) =>
    state === 'shipped'
      ? `${name}: move "${tag}" from build ${build?.number} back to ${previous.number}, and restore the source that was saved.`
      : `${name}: end its unfinished push, and see that "${tag}" is on build ${previous.number}.`,
  );
  return `Roll back:\n${lines.map((line) => paragraph(line, width, '  ')).join('')}`;
}
