import { callHost } from '../host.js';
import { withGaps } from '../unknown.js';
import { Buffer } from './buffer.js';

const below = (limit: number) => Math.floor(Math.random() * limit);

function getRandomValues<T extends Uint8Array>(bytes: T): T {
  for (const at of bytes.keys()) bytes[at] = below(256);
  return bytes;
}

export const randomBytes = (size: number) => getRandomValues(Buffer.alloc(size));
export const randomUUID = (): string =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => below(16).toString(16));

export function createHash(algorithm: string, key?: unknown) {
  const parts: Uint8Array[] = [];
  const hash = {
    update: (data: unknown, encoding?: string) => {
      parts.push(Buffer.from(data, encoding));
      return hash;
    },
    digest(encoding?: string) {
      const secret = key === undefined ? undefined : [...Buffer.from(key)];
      const bytes = Buffer.from(callHost('hash', algorithm, [...Buffer.concat(parts)], secret));
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
  return hash;
}

export const webCrypto = withGaps('crypto', { randomUUID, getRandomValues });

export const crypto = () => ({
  randomUUID,
  getRandomValues,
  randomBytes,
  randomInt: (from: number, to?: number) => (to === undefined ? below(from) : from + below(to - from)),
  createHash: (algorithm: string) => createHash(algorithm),
  createHmac: createHash,
  webcrypto: webCrypto,
});
