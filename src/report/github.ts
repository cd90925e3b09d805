import { type Finding, SEVERITIES, type Severity, type TargetReport } from '../core/report.js';
import { printable } from '../text/escape.js';
import { answerInWords, hasActors, modelInWords, restInWords, totalsInWords } from './answer.js';
import { coverageInWords, reasonUnchecked } from './coverage.js';
import { citedCall, evidenceLines } from './evidence.js';
import type { Format } from './format.js';
import { isListed } from './listed.js';
import { type Digest, digestOf, worstFirst } from './target-status.js';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', note: 'notice' };

const escaped = (text: string, special: RegExp) => printable(text).replace(special, encodeURIComponent);

function annotation(severity: Severity, properties: Record<string, string | number | undefined>, text: string): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escaped(String(value), /[%\n:,]/g)}`,
  );
  return `::${COMMANDS[severity]} ${pairs.join(',')}::${escaped(text, /[%\n]/g)}\n`;
}

function findingAnnotation(target: TargetReport, finding: Finding): string {
  const { severity, rule, location, message, advice } = finding;
  const place = { file: location?.file ?? target.path, line: location?.line, col: location?.column };
  const lines = [`${target.name}: ${message}`, ...evidenceLines(citedCall(target, finding)), `Fix: ${advice}`];
  return annotation(severity, { ...place, title: `firstcall ${rule}` }, lines.join('\n'));
}

interface Piece extends Digest {
  annotations: { severity: Severity; text: string }[];
  coverage: string[];
}

/** Workflow commands for GitHub Actions. It shows only the first few of each severity, so the worst come first. */
export const github: Format<Piece> = (options) => {
  const pieces: Piece[] = [];
  return {
    prepare(target) {
      const annotations = target.findings
        .filter((finding) => isListed(finding, options))
        .map((finding) => ({ severity: finding.severity, text: findingAnnotation(target, finding) }));
      const unchecked = reasonUnchecked(target);
      if (unchecked) {
        const properties = { file: target.path, title: 'firstcall could not tell' };
        const text = annotation('warning', properties, `${target.name}: ${unchecked.text}`);
        annotations.unshift({ severity: 'warning', text });
      }
      const coverage = coverageInWords(target).map((clause) => `${target.name}: ${clause}`);
      return { ...digestOf(target), annotations, coverage };
    },
    add(piece) {
      pieces.push(piece);
      return '';
    },
    end(summary) {
      pieces.sort(worstFirst);
      const answer = [
        `${answerInWords(pieces, options)}.`,
        restInWords(pieces, options),
        ...totalsInWords(summary, pieces, options),
        hasActors(pieces) && modelInWords(options),
      ];
      const all = pieces.flatMap(({ annotations }) => annotations);
      const coverage = pieces.flatMap((piece) => piece.coverage).join('\n');
      return [
        annotation('note', { title: 'firstcall' }, answer.filter(Boolean).join('\n')),
        ...SEVERITIES.flatMap((severity) => all.filter((entry) => entry.severity === severity).map(({ text }) => text)),
        coverage && annotation('note', { title: 'What firstcall checked' }, coverage),
      ].join('');
    },
  };
};
