import { createHash } from 'node:crypto';
import type { TargetReport } from '../../core/report.js';
import { script, style } from '../../generated/page.js';
import { withoutSecretDefaults } from '../../secrets/report.js';
import { distinctNames } from '../distinct-names.js';
import type { Format } from '../format.js';
import { type Content, Markup, markup } from '../markup.js';
import { findingsInBrief } from './findings.js';
import { type GridRow, gridRow } from './grid-row.js';
import { overview, type RuleCounts } from './overview.js';
import { Packer } from './packer.js';
import { withCode } from './parts.js';
import { targetBody, targetHeading } from './target.js';

/** Past this much plain HTML, targets are packed: the browser unpacks one when it is opened. */
const PLAIN_CHARACTERS = 400_000;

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
    <main><nav id="pager" aria-label="Targets" hidden><a id="back" href="#">← All targets</a>
      <a id="previous">Previous</a><a id="next">Next</a></nav>\n`;
}

const KEYS = markup`<footer id="keys" class="scripted"><span><kbd>/</kbd> search</span>
  <span><kbd>j</kbd> <kbd>k</kbd> next and previous</span><span><kbd>Enter</kbd> open</span><span><kbd>Esc</kbd> back</span></footer>`;

/** One self-contained page. Targets stream out first; the overview is written last, and the styles put it on top. */
export const html: Format = () => {
  const rows: GridRow[] = [];
  const byRule: RuleCounts = new Map();
  const fixes = new Map<string, number>();
  const distinctId = distinctNames();
  const packer = new Packer();
  let plainCharacters = 0;

  function fixNumber(advice: string): number {
    const number = fixes.get(advice) ?? fixes.size + 1;
    fixes.set(advice, number);
    return number;
  }

  function bodyOf(target: TargetReport, id: string): Content {
    const body = targetBody(target, id);
    plainCharacters += body.text.length;
    if (plainCharacters <= PLAIN_CHARACTERS) return body;
    return markup`<div data-packed="${packer.add(body)}">${findingsInBrief(target, fixNumber)}</div>`;
  }

  return {
    begin: () => head().text,
    target(given) {
      const target = withoutSecretDefaults(given);
      const id = distinctId(`/${target.name.replace(/[^\w./-]+/g, '-')}`);
      rows.push(gridRow(target, id));
      for (const { rule, severity } of target.findings) {
        const counts = byRule.get(rule) ?? { error: 0, warning: 0, note: 0 };
        counts[severity]++;
        byRule.set(rule, counts);
      }
      return markup`<article id="${id}">${targetHeading(target)}${bodyOf(target, id)}</article>\n${packer.flush()}`
        .text;
    },
    end(summary) {
      const items = Array.from(fixes, ([advice, number]) => markup`<li id="fix-${number}">${withCode(advice)}</li>`);
      const appendix = items.length > 0 && markup`<section id="fixes"><h2>Fixes</h2><ol>${items}</ol></section>`;
      return markup`${packer.flush(true)}${appendix}${overview(rows, byRule, summary)}</main>${KEYS}</body></html>\n`
        .text;
    },
  };
};
