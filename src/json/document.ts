import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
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
  /** As its byte order mark names it, or `utf-8`. Absent for text that came from no file. */
  encoding?: string;
  /** It was read from stdin, so `file` is only a name. */
  isStdin?: boolean;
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

const tooLarge = (maxBytes: number) => new Error(`it is larger than the limit of ${megabytes(maxBytes)}`);

function readBytes(file: string, maxBytes: number, noun: string): Buffer {
  let descriptor: number | undefined;
  try {
    // Non-blocking, so that a named pipe in a scanned folder cannot hang the scan.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > maxBytes) throw tooLarge(maxBytes);
    return readFileSync(descriptor);
  } catch (error) {
    throw new FileError(file, `${noun} cannot be read: ${causeOf(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function decode(file: string, bytes: Uint8Array, noun: string): { text: string; encoding: string } {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes), encoding };
  } catch {
    throw new FileError(file, `${noun} is not UTF-8 text; save it as UTF-8`);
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

const tooDeep = (noun: string) => `${noun} nests deeper than the limit of ${LIMITS.nesting} levels`;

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
    if (fault instanceof RangeError) throw new FileError(file, tooDeep(noun));
    const { line = 1, column = 1 } = fault as SyntaxFault;
    const cause = faultInWords(fault as SyntaxFault, text);
    throw new FileError(file, `${noun} is not valid JSON: ${cause}`, { line, column });
  }
}

/** The lenient parser needs seconds and gigabytes for a large file, such as a report that was cut short. */
function largeFileError(file: string, text: string, noun: string, { message }: Error): FileError {
  const offset = message.includes('end of JSON') ? text.length : Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
  const lines = text.slice(0, offset).split('\n');
  const hint =
    offset < text.length
      ? `comments are read only in files up to ${megabytes(LIMITS.looseFileBytes)}`
      : 'it ends too early';
  return new FileError(file, `${noun} is not valid JSON; ${hint}`, {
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
    if (text.length > LIMITS.looseFileBytes) throw largeFileError(file, text, noun, error as Error);
    document = { file, text, ...parseLoosely(file, text, noun) };
  }
  if (nestsDeeperThan(document.value, LIMITS.nesting)) throw new FileError(file, tooDeep(noun));
  return document;
}

function documentFrom(file: string, bytes: Uint8Array, noun: string): JsonDocument {
  const { text, encoding } = decode(file, bytes, noun);
  return { ...parseDocument(file, text, noun), encoding };
}

/** A user's text file, in UTF-8 or the encoding that its byte order mark names. Throws a FileError. */
export const readTextFile = (file: string, maxBytes: number = LIMITS.schemaFileBytes): string =>
  decode(file, readBytes(file, maxBytes, 'the file'), 'the file').text;

/** The one way in for every JSON file that a user writes. Throws a FileError, whose reason starts with `noun`. */
export const readDocument = (
  file: string,
  maxBytes: number = LIMITS.schemaFileBytes,
  noun = 'the file',
): JsonDocument => documentFrom(file, readBytes(file, maxBytes, noun), noun);

/** The same for all that is piped in. */
export async function readStdinDocument(): Promise<JsonDocument> {
  const [file, noun] = [resolve('<stdin>'), 'the input'];
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin) {
      size += chunk.length;
      if (size > LIMITS.schemaFileBytes) throw tooLarge(LIMITS.schemaFileBytes);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new FileError(file, `${noun} cannot be read: ${causeOf(error)}`);
  }
  return { ...documentFrom(file, Buffer.concat(chunks), noun), isStdin: true };
}
