import type { Format } from './format.js';
import { table } from './table.js';

type LazyFormat = () => Promise<Format>;

/** What `--format` takes. */
export const FORMATS = {
  table: async () => table,
  json: async () => (await import('./json.js')).json,
} satisfies Record<string, LazyFormat>;

/** What `--out` writes. */
export const FILES: Record<string, LazyFormat> = {
  'report.json': FORMATS.json,
};

export type FormatName = keyof typeof FORMATS;
