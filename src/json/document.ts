import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { evaluate, parse } from '@humanwhocodes/momoa';
import { causeOf, UserError } from '../system/errors.js';
import { LIMITS, megabytes } from '../system/limits.js';
import { displayPath } from '../system/paths.js';
import { printableLine } from '../text/escape.js';
import { indexPositions, type Position } from './positions.js';
import { type JsonPath, nestsDeeperThan } from './values.js';

export interface Location extends Position {
  file: string;
}

export interface JsonDocument {
  /** Absolute. */
  file: string;
  /** Without a byte order mark. */
  text: string;
  value: unknown;
  /** Where the file first departs from strict JSON, if it does. */
  looseAt?: Position;
}

const START: Position = { line: 1, column: 1 };

export const formatLocation = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;

export class FileError extends UserError {
  readonly location: Location;

  constructor(
    file: string,
    readonly reason: string,
    { line, column }: Position = START,
  ) {
    const location = { file: displayPath(file), line, column };
    super(`${formatLocation(location)}: ${reason}`);
    this.location = location;
  }
}

/** Finds values in a document. A path that leads nowhere gives the nearest place that exists. */
export function locator(document: JsonDocument): (path: JsonPath) => Location {
  const file = displayPath(document.file);
  let positionOf: ReturnType<typeof indexPositions> | undefined;
  return (path) => {
    positionOf ??= indexPositions(document.text);
    return { file, ...positionOf(path) };
  };
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

function readText(file: string, maxBytes: number): string {
  // Non-blocking, so that a named pipe in a scanned folder cannot hang the scan.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > maxBytes) throw new Error(`it is larger than the limit of ${megabytes(maxBytes)}`);
    return utf8.decode(readFileSync(descriptor));
  } finally {
    closeSync(descriptor);
  }
}

type SyntaxFault = Error & Partial<Position> & { offset?: number };

/** The parser names tokens by their type. The text itself is not quoted, since it may be a secret. */
function faultInWords({ message, offset = 0 }: SyntaxFault, text: string): string {
  if (message.includes('end of input')) return 'it ends too early; a closing quote or bracket is missing';
  const character = String.fromCodePoint(text.codePointAt(offset) ?? 32);
  if (/token (String|Number|Boolean|Null)/.test(message)) return 'a comma or colon is missing before this';
  if (/identifier/i.test(message)) return 'unexpected word; text needs double quotes, and entries need commas';
  return /[\r\n]/.test(character) ? 'unexpected line break' : `unexpected ${printableLine(JSON.stringify(character))}`;
}

const TOO_DEEP = `the JSON nests deeper than the limit of ${LIMITS.nesting} levels`;

function parseLoosely(file: string, text: string, noun: string): Pick<JsonDocument, 'value' | 'looseAt'> {
  if (text.trim() === '') throw new FileError(file, `${noun} is empty`);
  let looseAt = START;
  try {
    parse(text);
  } catch (fault) {
    const { line = 1, column = 1 } = fault as SyntaxFault;
    looseAt = { line, column };
  }
  try {
    return { value: evaluate(parse(text, { mode: 'json5' })), looseAt };
  } catch (fault) {
    if (fault instanceof RangeError) throw new FileError(file, TOO_DEEP);
    const { line = 1, column = 1 } = fault as SyntaxFault;
    const cause = faultInWords(fault as SyntaxFault, text);
    throw new FileError(file, `${noun} is not valid JSON: ${cause}`, { line, column });
  }
}

/** The lenient parser needs seconds and gigabytes for a large file, such as a report that was cut short. */
function largeFileError(file: string, text: string, { message }: Error): FileError {
  const offset = message.includes('end of JSON') ? text.length : Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
  const lines = text.slice(0, offset).split('\n');
  const hint =
    offset < text.length
      ? `comments are read only in files up to ${megabytes(LIMITS.looseFileBytes)}`
      : 'it ends too early';
  return new FileError(file, `the file is not valid JSON; ${hint}`, {
    line: lines.length,
    column: (lines.at(-1)?.length ?? 0) + 1,
  });
}

/** Parses JSON, or JSON5 as Apify's builder does. Throws a FileError. */
export function parseDocument(file: string, text: string, noun = 'the file'): JsonDocument {
  let document: JsonDocument;
  try {
    document = { file, text, value: JSON.parse(text) };
  } catch (error) {
    if (text.length > LIMITS.looseFileBytes) throw largeFileError(file, text, error as Error);
    document = { file, text, ...parseLoosely(file, text, noun) };
  }
  if (nestsDeeperThan(document.value, LIMITS.nesting)) throw new FileError(file, TOO_DEEP);
  return document;
}

/** The one way in for every JSON file that a user writes. Throws a FileError. */
export function readDocument(file: string, maxBytes: number = LIMITS.schemaFileBytes): JsonDocument {
  let text: string;
  try {
    text = readText(file, maxBytes);
  } catch (error) {
    const isEncoding = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new FileError(
      file,
      isEncoding ? 'the file is not UTF-8 text; save it as UTF-8' : `the file cannot be read: ${causeOf(error)}`,
    );
  }
  return parseDocument(file, text);
}
