import { CallToolResultSchema, ContentBlockSchema } from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import { isObject, type JsonObject, jsonIn, own, valueAt, without } from '../../json/values.js';
import { listOf } from '../../text/words.js';
import { blocksOf } from './content.js';

const BLOCKS = new Map(ContentBlockSchema.options.map((schema) => [schema.shape.type.value as string, schema]));

/** How each kind of file begins, with its bytes read as Latin-1. */
const SIGNATURES: Record<string, RegExp> = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/svg+xml': /^(\xef\xbb\xbf)?\s*</,
  'audio/wav': /^(RIFF|RF64).{4}WAVE/s,
  'audio/mpeg': /^(ID3|\xff[\xe0-\xff])/,
  'audio/ogg': /^OggS/,
  'audio/flac': /^(fLaC|ID3)/,
  'application/pdf': /%PDF-/,
};
const HEAD_LENGTH = 1368;

function issueIn(schema: z.ZodType, value: unknown, at: string[]): string | undefined {
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (!issue) return undefined;
  const place = [...at, ...issue.path.map(String)].join('.');
  const isMissing = valueAt(value, issue.path as string[]) === undefined;
  return `"${place}" ${isMissing ? 'is missing' : `is wrong (${issue.message.replace(/^Invalid input: /, '')})`}`;
}

/** The SDK's union would only say that no kind of block fits, so each block is held to the schema of its own kind. */
function blockFault(block: unknown, at: number): string | undefined {
  const type = valueAt(block, ['type']);
  const schema = BLOCKS.get(type as string);
  if (schema) return issueIn(schema, block, ['content', String(at)]);
  const has = type === undefined ? 'no type' : `the type ${JSON.stringify(type)}`;
  return `"content.${at}" has ${has}, and the types are ${listOf([...BLOCKS.keys()])}`;
}

function mediaFault(block: JsonObject): string | undefined {
  const { type, data, resource } = block;
  const [declared, base64] = isObject(resource) ? [resource.mimeType, resource.blob] : [block.mimeType, data];
  if (typeof declared !== 'string' || typeof base64 !== 'string') return undefined;
  const mimeType = declared.toLowerCase().replace(/\s*;.*/s, '');
  if ((type === 'image' || type === 'audio') && !mimeType.startsWith(`${type}/`))
    return `an ${type} block has the type "${declared}"`;
  const head = Buffer.from(base64.slice(0, HEAD_LENGTH), 'base64').toString('latin1');
  if (own(SIGNATURES, mimeType)?.test(head) !== false) return undefined;
  const real = Object.keys(SIGNATURES).find((known) => SIGNATURES[known]?.test(head));
  return `data that is declared as "${declared}" is ${real ? `really ${real}` : head ? 'not of that type' : 'empty'}`;
}

/** The gist of the Zod issues with which an SDK's server turns down its own result. */
export function ownFaultInWords(report: string): string {
  const issue = valueAt(jsonIn(report), [0]);
  const pathOf = (part: unknown) => [valueAt(part, ['path']) ?? []].flat();
  // A union lists the issues of each kind of block. Those that do not object to the type are of the block's own kind.
  const branches = [valueAt(issue, ['errors']) ?? []].flat().map((branch) => [branch].flat());
  const inner = branches.find((issues) => !issues.some((one) => pathOf(one)[0] === 'type'))?.[0];
  const message = valueAt(inner ?? issue, ['message']);
  if (typeof message !== 'string') return report.replace(/\s+/g, ' ');
  const place = [...pathOf(issue), ...pathOf(inner)].join('.');
  return `"${place}" is wrong (${branches.length > 0 && !inner ? 'no such type of block' : message.replace(/^Invalid input: /, '')})`;
}

/** Why the official client would reject a result, or a model's API its media. */
export function malformationOf(result: JsonObject, isStateless = false): string | undefined {
  if (isStateless && result.resultType === undefined) return '"resultType" is missing';
  const blocks = Array.isArray(result.content) ? result.content : [];
  // The stateless revision takes any JSON value as the structured part.
  const whole = isStateless ? without(result, 'structuredContent') : result;
  return (
    blocks.map(blockFault).find(Boolean) ??
    issueIn(CallToolResultSchema, whole, []) ??
    blocksOf(result).map(mediaFault).find(Boolean)
  );
}
