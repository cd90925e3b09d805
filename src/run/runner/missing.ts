import type { Doubt } from '../../doubts/index.js';
import { clip } from '../../text/words.js';

const COMMAND_NOT_FOUND = 127;

/** The whole line of a text on which a pattern first matches, and the pattern's group. */
function lineWith(text: string, pattern: RegExp): { line: string; name: string } | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [start, end] = [text.lastIndexOf('\n', match.index) + 1, text.indexOf('\n', match.index)];
  return { line: clip(text.slice(start, end < 0 ? undefined : end).trim(), 400), name: match[1] ?? '' };
}

/** Playwright, Puppeteer and Crawlee each have their own words for it. */
const NO_BROWSER =
  /Executable doesn't exist at|Could not find (?:Chrom|Firefox|expected browser|browser)|Failed to launch (?:the )?(?:browser|chrome)|Browser was not found|distribution '\w+' is not found|`executablePath` or `channel` must be|Chromium revision is not downloaded|Missing X server/;
const NO_NATIVE_BUILD =
  /Could not locate the bindings file|Cannot find module '[^']*\.node'|NODE_MODULE_VERSION|Could not load the "sharp"|Cannot find native binding|did not initialize yet/;
/** Code that was written for another Node, such as its image's, asks for a part that this one lacks. */
const OTHER_NODE =
  /No such built-in module|bad option: --|is not allowed in NODE_OPTIONS|\b(?:util\.is(?:Boolean|Buffer|Date|Error|Function|Null\w*|Number|Object|RegExp|String|Undefined)|crypto\.create(?:C|Dec)ipher|(?:Object|Array|Promise|Map|Set|URL|Iterator|RegExp|Error)\.\w+) is not a function|'(?:node:)?(?:util|crypto|buffer)' does not provide an export|Unexpected identifier 'assert'|buffer-equal-constant-time/;

/**
 * What the errors and the log of a run that came to nothing show to be missing from this machine. The runtimes say
 * this only in words, and the author's code may have caught and logged them.
 */
export function missingPart(text: string, hasFailed: boolean, exitCode?: number): Doubt | undefined {
  const browser = lineWith(text, NO_BROWSER);
  if (browser) return { code: 'no-browser', data: { line: browser.line } };
  const native = lineWith(text, NO_NATIVE_BUILD);
  if (native) return { code: 'package-not-built', data: { line: native.line } };
  const clash = lineWith(text, /Detected incompatible Crawlee version/);
  if (clash) return { code: 'packages-clash', data: { line: clash.line } };
  const module = lineWith(text, /Cannot find (?:module|package) '([^']+)'/);
  if (module && !/^[./\\]|^\w:/.test(module.name)) return { code: 'package-not-installed', data: module };
  if (module) return { code: 'file-not-built', data: { line: module.line } };
  const python = lineWith(text, /No module named '?([\w.]+)/);
  if (python) return { code: 'python-package-not-installed', data: python };
  const node = hasFailed && lineWith(text, OTHER_NODE);
  if (node) return { code: 'other-node', data: { line: node.line, version: process.version } };
  const program =
    (exitCode === COMMAND_NOT_FOUND && lineWith(text, /^\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found/m)) ||
    lineWith(text, /\bspawn(?:Sync)? (?!ps )(\S+) ENOENT/) ||
    lineWith(text, /Command failed: .*\n\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found/);
  return program ? { code: 'program-not-installed', data: program } : undefined;
}
