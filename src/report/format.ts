import picocolors from 'picocolors';
import type { Summary, TargetReport } from '../core/report.js';
import type { FailOn } from '../core/settings.js';

/** Turns a report into text one target at a time. Whatever a step returns is written out at once. */
export interface ReportWriter {
  begin?(): string;
  target(target: TargetReport): string;
  end(summary: Summary): string;
  /** The same as `target`, where most of its work can be done on another thread. */
  steps?: Steps<unknown>;
}

interface Steps<Piece> {
  /** Needs no other target, and gives plain data. */
  prepare(target: TargetReport): Piece;
  add(piece: Piece): string;
}

export const inSteps = <Piece>(steps: Steps<Piece>): Pick<ReportWriter, 'target' | 'steps'> => ({
  steps,
  target: (target) => steps.add(steps.prepare(target)),
});

export interface FormatOptions {
  /** List the notes too. Files always do. */
  verbose?: boolean;
  color?: boolean;
  width?: number;
  /** What JUnit counts as a failure. */
  failOn?: FailOn;
}

export type Format = (options: FormatOptions) => ReportWriter;

type Colors = Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', (text: string) => string>;

export const colorsFor = ({ color = false }: FormatOptions): Colors => picocolors.createColors(color);
