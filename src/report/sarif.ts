import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { CONFIG_FILE } from '../config/load.js';
import { type Finding, SEVERITIES, type Severity, type TargetReport } from '../core/report.js';
import { findingKey } from '../engine/baseline.js';
import { exitCodeOf } from '../engine/summary.js';
import type { Location } from '../json/document.js';
import { packageFile, packageVersion } from '../system/package.js';
import { printable, safeJson } from '../text/escape.js';
import { answerInWords, generalNoteInWords, modelledServerOf } from './answer.js';
import { replayCommand } from './commands.js';
import { coverageInWords, reasonUnchecked } from './coverage.js';
import { distinctNames } from './distinct-names.js';
import { citedCall, evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format, FormatOptions } from './format.js';
import { ruleSummary } from './rule-summary.js';
import { type Digest, digestOf, isGeneralNote, worstFirst } from './target-status.js';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
/** GitHub code scanning shows no more. */
const MOST_RESULTS = 5000;
/** GitHub refuses a result with no file. One about a published Actor or a live tool points at the first of these. */
const PROJECT_FILES = [CONFIG_FILE, 'package.json', 'pyproject.toml', 'README.md'];

/** SARIF reads `[text](target)` as a link, even in plain text. */
const message = (text: string) => ({
  text: printable(text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text),
});

// The Buffer replaces a lone surrogate, at which encodeURIComponent would throw.
const uriOf = (path: string) => Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');

function linesOf(file: string): string[] {
  try {
    return new TextDecoder().decode(readFileSync(file)).split(/\r\n?|\n/);
  } catch {
    return [];
  }
}

/** Makes a function that gives the region from a place to the end of its line. Neighbours mostly share a file. */
function regionFinder(): (location: Location) => object {
  let last = { file: '', lines: [] as string[] };
  return ({ file, line, column }) => {
    if (file !== last.file) last = { file, lines: linesOf(file) };
    const endColumn = Math.max(column, last.lines[line - 1]?.trimEnd().length ?? 0) + 1;
    return { startLine: line, startColumn: column, endLine: line, endColumn };
  };
}

interface Result {
  severity: Severity;
  /** What makes it the same finding in a later run of its target. */
  key: string;
  place: Location;
  logicalName: string;
  facts: { ruleId: string } & Record<string, unknown>;
}

interface Piece extends Digest {
  results: Result[];
  unchecked?: string;
  generalNote?: string;
  facts: object;
}

function pieceOf(target: TargetReport, projectFile: string, options: FormatOptions): Piece {
  const { name, path, tokens, rejectedBy, ignored, fixed } = target;
  const distinctKey = distinctNames();
  const results = target.findings
    .filter((finding) => !isGeneralNote(finding))
    .map((finding): Result => {
      const { rule, severity, field, host, location, baseline } = finding;
      const call = citedCall(target, finding);
      const lines = [`${name}: ${finding.message}`, ...evidenceLines(call), `Fix: ${finding.advice}`];
      const replay = call && replayCommand(target, call, options);
      return {
        severity,
        key: distinctKey(findingKey(finding)),
        place: location ?? { file: path ?? projectFile, line: 1, column: 1 },
        logicalName: field === undefined ? name : `${name}/${field}`,
        facts: {
          ruleId: rule,
          level: severity,
          message: message(lines.join('\n')),
          baselineState: baseline === 'known' ? 'unchanged' : baseline,
          properties: { target: name, field, host, call: call?.id, replay },
        },
      };
    });
  const digest = digestOf(target);
  const brief = ({ rule, field, host, message }: Finding) => ({ rule, field, host, message });
  // Ignored and fixed findings are no results, since a viewer that overlooks their state would raise them as alerts.
  const facts = {
    name,
    path,
    status: digest.status,
    coverage: coverageInWords(target),
    estimatedTokens: tokens,
    hosts: target.hosts?.map(({ host, verdict, tokens }) => ({ host, verdict, estimatedTokens: tokens })),
    rejectedBy,
    observed: observedCalls(target).map((call) => ({ call: call.id, outcome: observedInBrief(call) })),
    ignored: ignored?.map((finding) => ({ ...brief(finding), reason: finding.reason })),
    fixed: fixed?.map(brief),
  };
  const generalNote = target.findings.find(isGeneralNote)?.rule;
  return { ...digest, results, unchecked: reasonUnchecked(target)?.text, generalNote, facts };
}

function ruleEntry(id: string) {
  const summary = ruleSummary(id);
  const page = packageFile('docs', 'rules', `${id}.md`);
  const fullDescription = { text: `${summary} \`firstcall explain ${id}\` says more.` };
  const help = { ...fullDescription, markdown: existsSync(page) ? readFileSync(page, 'utf8') : undefined };
  return { id, name: id, shortDescription: { text: summary }, fullDescription, help };
}

function notificationsOf(pieces: readonly Piece[], resultsLeftOut: number) {
  const general = pieces.flatMap(({ generalNote }) => generalNote ?? []);
  const notification = (level: Severity, text: string) => ({ level, message: message(text) });
  return [
    ...pieces.flatMap(({ name, unchecked }) =>
      unchecked ? notification('warning', `Could not tell for ${name}: ${unchecked}`) : [],
    ),
    ...(resultsLeftOut > 0
      ? [notification('warning', `The ${resultsLeftOut} least severe findings are left out.`)]
      : []),
    ...(general[0] ? [notification('note', generalNoteInWords(general[0], general.length))] : []),
  ];
}

/** SARIF 2.1.0, within what GitHub code scanning requires. The worst results come first, so it does not stream. */
export const sarif: Format<Piece> = (options) => {
  const projectFile = PROJECT_FILES.find((file) => existsSync(file)) ?? CONFIG_FILE;
  const pieces: Piece[] = [];
  const distinctTarget = distinctNames();
  const regionAt = regionFinder();

  function written({ key, place, logicalName, facts }: Result) {
    const fingerprint = createHash('sha256').update(key).digest('hex').slice(0, 32);
    const physicalLocation = { artifactLocation: { uri: uriOf(place.file) }, region: regionAt(place) };
    return {
      ...facts,
      locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName: logicalName }] }],
      // GitHub reads only the first of these keys.
      partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1`, 'firstcall/v1': fingerprint },
    };
  }

  return {
    prepare: (target) => pieceOf(target, projectFile, options),
    add(piece) {
      const targetKey = distinctTarget(JSON.stringify([piece.name, piece.path]));
      for (const result of piece.results) result.key = targetKey + result.key;
      pieces.push(piece);
      return '';
    },
    end(summary) {
      const all = pieces.toSorted(worstFirst).flatMap(({ results }) => results);
      const kept = SEVERITIES.flatMap((level) => all.filter(({ severity }) => severity === level)).slice(
        0,
        MOST_RESULTS,
      );
      const rules = [...new Set(kept.map(({ facts }) => facts.ruleId))].sort().map(ruleEntry);
      const run = {
        tool: { driver: { name: 'firstcall', version: packageVersion(), rules } },
        results: kept.map(written),
        invocations: [
          {
            executionSuccessful: exitCodeOf(summary, 'never') === 0,
            toolExecutionNotifications: notificationsOf(pieces, all.length - kept.length),
          },
        ],
        columnKind: 'utf16CodeUnits',
        properties: {
          answer: answerInWords(pieces, options),
          modelledServer: modelledServerOf(options),
          summary,
          targets: pieces.map(({ facts }) => facts),
        },
      };
      return `${safeJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
    },
  };
};
