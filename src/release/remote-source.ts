import { unzipSync } from 'fflate';
import { z } from 'zod';
import { causeOf } from '../system/errors.js';
import { ReleaseProblem } from './problem.js';

const sourceFileFormat = z.looseObject({
  name: z.string(),
  format: z.string().nullish(),
  content: z.string().nullish(),
  folder: z.boolean().nullish(),
});
const variableFormat = z.object({ name: z.string(), value: z.string().nullish(), isSecret: z.boolean().nullish() });

/** What a version holds on Apify. `zip` is the file behind `tarballUrl`, in Base64. */
export const remoteSourceFormat = z.object({
  sourceType: z.string().nullish(),
  sourceFiles: z.array(sourceFileFormat).nullish(),
  tarballUrl: z.string().nullish(),
  zip: z.string().optional(),
  envVars: z.array(variableFormat).nullish(),
});

export type RemoteSource = z.infer<typeof remoteSourceFormat>;
export type Variable = z.infer<typeof variableFormat>;

/** The Apify CLI keeps a source of 3 MB or more as a ZIP file in a key-value store. */
export function zipRecordOf({ sourceType, tarballUrl }: RemoteSource): { storeId: string; key: string } | undefined {
  const [, storeId, key] = /\/key-value-stores\/([^/]+)\/records\/([^?]+)/.exec(tarballUrl ?? '') ?? [];
  return sourceType === 'TARBALL' && storeId && key ? { storeId, key } : undefined;
}

function unzipped(zip: string): [string, Buffer][] {
  try {
    const entries = unzipSync(Buffer.from(zip, 'base64'), { filter: ({ name }) => !name.endsWith('/') });
    return Object.entries(entries).map(([name, content]) => [name, Buffer.from(content)]);
  } catch (error) {
    throw new ReleaseProblem(`the ZIP file that holds its source on Apify cannot be read: ${causeOf(error)}.`);
  }
}

export function filesOf({ sourceType, sourceFiles, zip }: RemoteSource = {}): Map<string, Buffer> {
  if (sourceType === 'TARBALL') return new Map(zip === undefined ? [] : unzipped(zip));
  const files = (sourceFiles ?? []).filter(({ folder }) => !folder);
  return new Map(
    files.map(({ name, format, content }) => [
      name,
      Buffer.from(content ?? '', format === 'BASE64' ? 'base64' : 'utf8'),
    ]),
  );
}

/** Whether a variable is what a value in actor.json gives. There, `@name` stands for a secret. */
export const isAsDeclared = ({ value, isSecret }: Variable, declared: unknown): boolean =>
  /^@./.test(String(declared)) ? Boolean(isSecret) : !isSecret && declared !== undefined && value === String(declared);
