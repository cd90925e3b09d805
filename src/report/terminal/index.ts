import type { Severity, Summary } from '../../core/report.js';
import { answerInWords, hasActors, modelInWords, restInWords, totalsInWords } from '../answer.js';
import type { Format } from '../format.js';
import { type Detail, findingsText, groupFindings, notesText } from './findings.js';
import { nextStepText } from './next-step.js';
import { type Piece, pieceOf } from './piece.js';
import { codeText, fixedText, shortenedText, uncheckedText } from './remarks.js';
import { type Screen, screenOf, section } from './screen.js';
import { callTable, causeTable, hostTable } from './tables.js';

const MOST_LINES = 150;

type Layout = Detail & { rows: number };

const FULL: Layout = {
  rows: Infinity,
  examples: { error: Infinity, warning: Infinity, note: Infinity },
  evidence: true,
  clipped: [],
};

function summaryLayout(rows: number, error: number, warning: number, ...clipped: Severity[]): Layout {
  return { rows, examples: { error, warning, note: warning }, evidence: false, clipped };
}

/** From the most detail to the least. The first that fits is used. */
const SUMMARIES = [
  { ...summaryLayout(60, 3, 3), evidence: true },
  summaryLayout(60, 3, 2),
  summaryLayout(60, 3, 2, 'warning'),
  summaryLayout(60, 2, 2, 'warning'),
  summaryLayout(60, 2, 1, 'warning'),
  summaryLayout(60, 1, 1, 'warning'),
  summaryLayout(60, 2, 1, 'error', 'warning'),
  summaryLayout(60, 1, 1, 'error', 'warning'),
  summaryLayout(40, 1, 1, 'error', 'warning'),
  summaryLayout(25, 1, 0, 'error', 'warning'),
  summaryLayout(15, 0, 0, 'error', 'warning'),
];

function answerText({ targets, options, bold, red, yellow, green, wrap }: Screen): string {
  const paints = { fails: red, error: yellow, undetermined: yellow, warning: green, clean: green };
  const isBroken = targets.some(({ changes }) => changes.breaking + changes.fresh > 0);
  const isUnclear = targets.some((target) => target.status === 'undetermined');
  const ofChange = isBroken ? 'fails' : isUnclear ? 'undetermined' : 'clean';
  const status = options.isDiff ? ofChange : (targets[0]?.status ?? 'undetermined');
  const rest = restInWords(targets, options);
  return paints[status](bold(wrap(`${answerInWords(targets, options)}.`))) + (rest ? wrap(rest) : '');
}

function madeText(screen: Screen): string {
  const { targets, wrap } = screen;
  const lists = targets
    .filter(({ made }) => made.length > 0)
    .map(({ label, made }) => wrap(label, '  ') + made.map((line) => wrap(line, '    ')).join(''));
  return section(screen, 'Calls made', lists.join(''));
}

function draw(screen: Screen, summary: Summary): string {
  const { targets, options, isFull, wrap, dim } = screen;
  const groups = groupFindings(screen);
  const totals = [...totalsInWords(summary, targets, options), ...(hasActors(targets) ? [modelInWords(options)] : [])];

  function drawWith(chosen: Layout): string {
    const isCut = groups.some((group) => group.length > chosen.examples[group[0].severity]);
    const isBrief = !chosen.evidence;
    const blocks = [
      answerText(screen),
      causeTable(screen, chosen.rows),
      callTable(screen),
      findingsText(screen, groups, chosen),
      madeText(screen),
      hostTable(screen),
      uncheckedText(screen, isBrief),
      fixedText(screen),
      codeText(screen, isBrief) + shortenedText(screen),
      totals.map((sentence) => wrap(sentence)).join('') + notesText(screen),
      (isCut ? dim('--rule NAME lists every finding of a rule, and --verbose of all.\n') : '') + nextStepText(screen),
    ];
    return blocks.filter((block) => block !== '').join('\n');
  }

  let text = '';
  for (const candidate of isFull ? [FULL] : SUMMARIES) {
    text = drawWith(candidate);
    if (text.split('\n', MOST_LINES + 2).length <= MOST_LINES + 1) break;
  }
  return text;
}

/** The answer first, then the targets that fail, examples of each rule, what was not checked, and the next command. */
export const table: Format<Piece> = (options) => {
  const pieces: Piece[] = [];
  return {
    prepare: (target) => pieceOf(target, options),
    add(piece) {
      pieces.push(piece);
      return '';
    },
    end: (summary) => draw(screenOf(pieces, options), summary),
  };
};
