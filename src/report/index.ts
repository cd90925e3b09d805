import type { Format } from './format.js';
import { table } from './terminal/index.js';

type LazyFormat = () => Promise<Format>;

const lazily = <Name extends string>(formats: Record<Name, LazyFormat>) => formats;

/** What `--format` takes. */
export const FORMATS = lazily({
  table: async () => table,
  json: async () => (await import('./json.js')).json,
  html: async () => (await import('./html/page.js')).html,
  csv: async () => (await import('./csv.js')).findingsCsv,
  sarif: async () => (await import('./sarif.js')).sarif,
  junit: async () => (await import('./junit.js')).junit,
  markdown: async () => (await import('./markdown.js')).markdown,
  github: async () => (await import('./github.js')).github,
  baseline: async () => (await import('./baseline.js')).baseline,
});

export type FormatName = keyof typeof FORMATS;

/** The formats, and the two sheets that only `--out` writes. */
export const WRITERS = lazily({
  ...FORMATS,
  'calls.csv': async () => (await import('./csv.js')).callsCsv,
  'fields.csv': async () => (await import('./csv.js')).fieldsCsv,
});

export type WriterName = keyof typeof WRITERS;

/** What `--out` writes. Every version of firstcall starts the file with text that `start` matches. */
export const FILES: Record<string, { writer: WriterName; start: RegExp }> = {
  'report.html': { writer: 'html', start: /^<!doctype html>.*<title>firstcall report<\/title>/s },
  'report.json': { writer: 'json', start: /^\{\s*"formatVersion":\s*1,\s*"(modelledServer|targets|summary)"/ },
  'findings.csv': { writer: 'csv', start: /^target,severity,rule,/ },
  'calls.csv': { writer: 'calls.csv', start: /^target,call,probe,/ },
  'fields.csv': { writer: 'fields.csv', start: /^target,field,listed_name,/ },
};
