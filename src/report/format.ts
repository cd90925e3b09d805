import picocolors from 'picocolors';
import type { Summary, TargetReport } from '../contracts/report.js';
import type { FailOn } from '../contracts/settings.js';

/** Turns a report into text one target at a time. Whatever a step returns is written out at once. */
export interface ReportWriter {
  begin?(): string;
  target(target: TargetReport): string;
  end(summary: Summary): string;
}

export interface FormatOptions {
  /** List the notes too. Files always do. */
  verbose?: boolean;
  color?: boolean;
  width?: number;
  /** What JUnit counts as a failure. */
  failOn?: FailOn;
}

export type Format = (options: FormatOptions) => ReportWriter;

export const colorsFor = ({ color = false }: FormatOptions) => picocolors.createColors(color);
