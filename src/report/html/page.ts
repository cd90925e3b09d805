import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { TargetReport } from '../../core/report.js';
import { script, style } from '../../generated/page.js';
import { coverageInWords, reasonUnchecked } from '../coverage.js';
import { distinctNames } from '../distinct-names.js';
import type { Format, FormatOptions } from '../format.js';
import { type Content, Markup, markup } from '../markup.js';
import { headlineCalls, STATUS_LABELS } from '../target-status.js';
import { describeTarget } from './describe-target.js';
import { type GridRow, gridRow, type LinkedRow } from './grid-row.js';
import { overview } from './overview.js';
import { bullets, pill, STATUS_TONES, TONES, withCode } from './parts.js';
import { findingLabels, setAside } from './target/findings.js';
import { targetBody } from './target/index.js';
import { fromStored, toStored } from './target/stored.js';

/** Past this much plain HTML, targets are stored as compressed data, and the browser draws one when it is opened. */
const PLAIN_CHARACTERS = 400_000;
/** Targets share many sentences, so several are compressed together. */
const TARGETS_PER_PACK = 10;
/** The usual level takes twice as long, for a page that is little smaller. */
const COMPRESSION = 3;

const hashOf = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

function head(): Markup {
  const policy = `default-src 'none'; img-src data:; base-uri 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  return markup`<!doctype html>\n<html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>firstcall report</title><link rel="icon" href="data:,">\n<style>${new Markup(style)}</style>\n
    <script>${new Markup(script)}</script>\n</head><body>
    <header id="masthead"><a href="#">firstcall</a><span>Will an agent’s first call work?</span>
      <button id="theme" class="scripted">Light or dark</button></header>
    <main><p id="absent" class="card doubt" role="alert" hidden></p>
    <nav id="pager" aria-label="Targets" hidden><a id="back" href="#">← Overview</a>
      <a id="previous">Previous</a><a id="next">Next</a></nav>\n`;
}

const KEYS = markup`<footer id="keys" class="scripted"><span><kbd>/</kbd> search</span>
  <span><kbd>j</kbd> <kbd>k</kbd> next and previous</span><span><kbd>Enter</kbd> open</span><span><kbd>Esc</kbd> back</span></footer>`;

function targetHeading(target: TargetReport, { status, endings }: GridRow): Markup {
  const unchecked = reasonUnchecked(target);
  const verdicts = headlineCalls(target.kind === 'actor').map(([id, title]) => {
    const ending = endings[id];
    return ending && markup`<span>${title} ${pill(TONES[ending.tone], ending.label)}</span>`;
  });
  return markup`<header><h2 tabindex="-1">${target.name}</h2>${pill(STATUS_TONES[status], STATUS_LABELS[status])}</header>
    <p class="path">${target.path}</p>
    <p class="verdicts">${verdicts}${coverageInWords(target).map((clause) => markup`<span>${clause}.</span>`)}</p>
    ${unchecked && markup`<p class="card doubt message">Could not tell: ${unchecked.text}</p>`}`;
}

interface Piece {
  row: GridRow;
  heading: string;
  /** A TargetData, as one line of JSON. */
  stored: string;
  /** Its errors and warnings, which stay readable without a script when it is packed. */
  findings: { text: string; advice: string }[];
  setAside: string;
}

function pieceOf(target: TargetReport, options: FormatOptions): Piece {
  const row = gridRow(target);
  const data = describeTarget(target, options);
  return {
    row,
    heading: targetHeading(target, row).text,
    stored: toStored(data),
    findings: data.target.findings
      .filter(({ severity }) => severity !== 'note')
      .map((finding) => ({
        text: markup`${findingLabels(finding)} <span class="message">${finding.message}</span>`.text,
        advice: finding.advice,
      })),
    setAside: markup`${setAside(target)}`.text,
  };
}

/** One self-contained page. Targets stream out first; the overview is written last, and the styles put it on top. */
export const html: Format<Piece> = (options) => {
  const rows: LinkedRow[] = [];
  const fixes = new Map<string, number>();
  const distinctId = distinctNames();
  const unwritten: string[] = [];
  let plainCharacters = 0;
  let packs = 0;

  function nextPack(): Content {
    if (unwritten.length === 0) return false;
    const base64 = deflateSync(unwritten.splice(0).join('\n'), { level: COMPRESSION }).toString('base64');
    return markup`<script type="text/plain" id="pack-${packs++}">${new Markup(base64)}</script>\n`;
  }

  /** Each fix of the packed targets is written once, and linked by its number. */
  function fixNumber(advice: string): number {
    const number = fixes.get(advice) ?? fixes.size + 1;
    fixes.set(advice, number);
    return number;
  }

  function bodyOf(piece: Piece, id: string): Content {
    if (plainCharacters < PLAIN_CHARACTERS) {
      const body = targetBody(fromStored(piece.stored), id);
      plainCharacters += body.text.length;
      return body;
    }
    const items = piece.findings.map(
      ({ text, advice }) => markup`${new Markup(text)} <a href="#fix-${fixNumber(advice)}">Fix</a>`,
    );
    const line = unwritten.push(piece.stored) - 1;
    return markup`<div data-packed="${packs}" data-at="${line}">${bullets('card aside', items)}${new Markup(piece.setAside)}</div>`;
  }

  return {
    begin: () => head().text,
    prepare: (target) => pieceOf(target, options),
    add(piece) {
      const id = distinctId(`/${piece.row.name.replace(/[^\w./-]+/g, '-')}`);
      rows.push({ ...piece.row, id });
      const article = markup`<article id="${id}">${new Markup(piece.heading)}${bodyOf(piece, id)}</article>\n`;
      return markup`${article}${unwritten.length === TARGETS_PER_PACK && nextPack()}`.text;
    },
    end(summary) {
      const items = Array.from(fixes, ([advice, number]) => markup`<li id="fix-${number}">${withCode(advice)}</li>`);
      const appendix = items.length > 0 && markup`<section id="fixes"><h2>Fixes</h2><ol>${items}</ol></section>`;
      return markup`${nextPack()}${appendix}${overview(rows, summary, options)}</main>${KEYS}</body></html>\n`.text;
    },
  };
};
