import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { createTwoFilesPatch, diffWordsWithSpace, FILE_HEADERS_ONLY } from 'diff';
import { redactor, secretSpans } from './redact.js';

/** `git apply` takes no hunk without context. */
const CONTEXTS = [3, 2, 1];
const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_PER_LINE = 52;
const LONGEST_INSERT = 0x7f;
const LONGEST_COPY = 0xffff;

const textPatch = (path: string, before: string, after: string, context: number) =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
    context,
    headerOptions: FILE_HEADERS_ONLY,
  });

function* chunksOf(bytes: Buffer, size: number): Iterable<Buffer> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const varint = (size: number): number[] => (size < 0x80 ? [size] : [(size & 0x7f) | 0x80, ...varint(size >>> 7)]);

/** Git's delta format: instructions that copy a range of the old file, or insert new bytes. A secret is only copied. */
function deltaOf(before: string, after: string, secrets: readonly string[]): Buffer {
  const old = Buffer.from(before);
  const parts: Buffer[] = [Buffer.from([...varint(old.length), ...varint(Buffer.byteLength(after))])];
  function insert(text: string): void {
    for (const chunk of chunksOf(Buffer.from(text), LONGEST_INSERT)) parts.push(Buffer.of(chunk.length), chunk);
  }
  function copy(text: string): void {
    const start = old.indexOf(text);
    if (start === -1) insert(text);
    else
      for (const chunk of chunksOf(old.subarray(start, start + Buffer.byteLength(text)), LONGEST_COPY)) {
        const instruction = Buffer.alloc(7, 0b1011_1111);
        instruction.writeUInt32LE(chunk.byteOffset - old.byteOffset, 1);
        instruction.writeUInt16LE(chunk.length, 5);
        parts.push(instruction);
      }
  }
  const spans = secretSpans(after, secrets);
  let at = 0;
  for (const { value, added, removed } of diffWordsWithSpace(before, after)) {
    if (removed) continue;
    const end = at + value.length;
    for (const [from, to] of added ? spans.filter(([from, to]) => from < end && to > at) : [[at, end] as const]) {
      insert(after.slice(at, Math.max(at, from)));
      copy(after.slice(Math.max(at, from), Math.min(to, end)));
      at = Math.min(to, end);
    }
    insert(after.slice(at, end));
    at = end;
  }
  return Buffer.concat(parts);
}

/** One line of a binary patch: a letter for its length, then five digits for every four bytes. */
function base85Line(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const digits = [...chunksOf(padded, 4)].flatMap((word) =>
    [4, 3, 2, 1, 0].map((power) => BASE85[Math.floor(word.readUInt32BE() / 85 ** power) % 85]),
  );
  return `${BASE85[9 + bytes.length]}${digits.join('')}\n`;
}

const blobId = (text: string) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');

/**
 * A patch that shows no secret and that `git apply` takes. It has less context where that keeps a secret out.
 * Where a secret is in or beside a changed line, it is a binary patch, under a comment that shows the change.
 */
export function patchWithoutSecrets(path: string, before: string, after: string, secrets: readonly string[]): string {
  const redact = redactor(secrets);
  for (const context of CONTEXTS) {
    const patch = textPatch(path, before, after, context);
    if (redact(patch) === patch) return patch;
  }
  const delta = deltaOf(before, after, secrets);
  return [
    '# A secret is close to this change, so the patch is binary. It does this:\n',
    textPatch(path, redact(before), redact(after), 3).replace(/^(?=.)/gm, '# '),
    `diff --git a/${path} b/${path}\nindex ${blobId(before)}..${blobId(after)}\n`,
    `GIT binary patch\ndelta ${delta.length}\n`,
    ...Array.from(chunksOf(deflateSync(delta), BYTES_PER_LINE), base85Line),
    '\n',
  ].join('');
}
