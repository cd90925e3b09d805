import picocolors from 'picocolors';
import type { Summary, TargetReport } from '../core/report.js';
import type { FailOn } from '../core/settings.js';
import type { Invocation } from './commands.js';

/** Turns a report into text one target at a time. Whatever `begin`, `add` and `end` return is written out at once. */
export interface ReportWriter<Piece = unknown> {
  begin?(): string;
  /** Does most of the work. It needs no other target and gives plain data, so any thread can run it. */
  prepare(target: TargetReport): Piece;
  add(piece: Piece): string;
  end(summary: Summary): string;
}

/** Plain data, so that it can be sent to another thread. */
export interface FormatOptions {
  /** List every finding, notes included. Files always do. */
  verbose?: boolean;
  /** List every finding of these rules, and no other. */
  rules?: readonly string[];
  color?: boolean;
  width?: number;
  /** The report compares two versions, so it leads with what the change breaks. */
  isDiff?: boolean;
  /** What JUnit counts as a failure. */
  failOn?: FailOn;
  /** How the report was asked for, so that the commands in it run as they are copied. */
  invocation?: Invocation;
  /** By default, the version of Apify's MCP server that this firstcall models. */
  modelledServer?: string;
}

export type Format<Piece = unknown> = (options: FormatOptions) => ReportWriter<Piece>;

export type Colors = Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', (text: string) => string>;

export const colorsFor = ({ color = false }: FormatOptions): Colors => picocolors.createColors(color);
