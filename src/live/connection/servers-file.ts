import { resolve } from 'node:path';
import { z } from 'zod';
import { type JsonDocument, readDocument } from '../../json/document.js';
import { conform, errorAt } from '../../json/shape.js';
import { isObject, type JsonPath, mapValues, valueAt } from '../../json/values.js';
import { didYouMean } from '../../text/near-miss.js';
import { listOf } from '../../text/words.js';
import type { ServerAddress } from './address.js';

/** VS Code says `servers`. */
const PLACES = [['mcpServers'], ['servers'], ['mcp', 'servers']];

const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

/** Hosts disagree on what a URL is called, and each adds keys of its own. */
const entryFormat = z.looseObject({
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: texts.optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  serverUrl: z.string().optional(),
  headers: texts.optional(),
});

function readEntry(document: JsonDocument, path: JsonPath): ServerAddress {
  const shape = path.reduceRight<z.ZodType>((inner, key) => z.object({ [key]: inner }), entryFormat);
  const entry = valueAt(conform(document, shape), path) as z.output<typeof entryFormat>;
  const expand = (text: string) =>
    text.replace(/\$\{(?:env:)?([^}]*?)(?::-([^}]*))?\}/g, (reference, name: string, fallback?: string) => {
      const value = process.env[name] || fallback;
      if (value !== undefined) return value;
      throw errorAt(document, path, `it uses ${reference}, and there is no such environment variable here`);
    });
  const { command, args = [], env = {}, cwd, headers = {}, url = entry.httpUrl ?? entry.serverUrl } = entry;
  if (command !== undefined)
    return { command: expand(command), args: args.map(expand), env: mapValues(env, expand), cwd: cwd && expand(cwd) };
  if (url !== undefined) return { url: expand(url), headers: mapValues(headers, expand) };
  throw errorAt(document, path, 'the server has neither a "command" nor a "url"');
}

/** One server of an agent host's config file. The name may be left out where there is only one. */
export function serverInFile(file: string, name?: string): ServerAddress {
  const document = readDocument(resolve(file));
  const place = PLACES.find((path) => isObject(valueAt(document.value, path)));
  const names = Object.keys((place && valueAt(document.value, place)) ?? {});
  if (!place || names.length === 0) throw errorAt(document, [], 'the file lists no server under "mcpServers"');
  const chosen = name === undefined && names.length === 1 ? names[0] : names.find((listed) => listed === name);
  if (chosen !== undefined) return readEntry(document, [...place, chosen]);
  const opening = name === undefined ? 'choose one with --server.' : `there is no server "${name}".`;
  throw errorAt(document, place, `${opening}${didYouMean(name ?? '', names)} The file lists ${listOf(names, 12)}.`);
}
