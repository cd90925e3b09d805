import type { Format } from './format.js';
import { table } from './table.js';

type LazyFormat = () => Promise<Format>;

/** What `--format` takes. */
export const FORMATS = {
  table: async () => table,
  json: async () => (await import('./json.js')).json,
  html: async () => (await import('./html/page.js')).html,
  csv: async () => (await import('./csv.js')).findingsCsv,
  sarif: async () => (await import('./sarif.js')).sarif,
  junit: async () => (await import('./junit.js')).junit,
  markdown: async () => (await import('./markdown.js')).markdown,
} satisfies Record<string, LazyFormat>;

/** What `--out` writes. */
export const FILES: Record<string, LazyFormat> = {
  'report.html': FORMATS.html,
  'report.json': FORMATS.json,
  'findings.csv': FORMATS.csv,
  'calls.csv': async () => (await import('./csv.js')).callsCsv,
  'fields.csv': async () => (await import('./csv.js')).fieldsCsv,
};

export type FormatName = keyof typeof FORMATS;
