import { each, nothing, type Options } from './host.js';
import { quietly, textOf } from './input.js';
import { trace } from './trace.js';

const LOG_LENGTH = 32_000;

export function write(text: string): void {
  trace.log += text.slice(0, LOG_LENGTH / 4);
  if (trace.log.length > 2 * LOG_LENGTH) trace.log = trace.log.slice(-LOG_LENGTH);
}

export const format = (...parts: unknown[]): string => quietly(() => parts.map(textOf).join(' '));

/** Writes a line that starts with its level, as Apify's logger does. */
export const logAs =
  (level: string) =>
  (...parts: unknown[]): void =>
    write(`${level}${format(...parts.filter((part) => part !== undefined))}\n`);

export const console: Options = {
  ...each('log info debug dir table trace warn error group groupCollapsed', logAs('')),
  ...each('time timeEnd timeLog groupEnd count countReset assert clear', nothing),
};
