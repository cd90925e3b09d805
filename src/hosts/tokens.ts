import type { Tool } from '../json/schema.js';

const BYTES_PER_TOKEN = 4.3;

export const tokensIn = (value: unknown): number =>
  Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);

/** An estimate of what a tool's name, description and input schema cost in a model's context. */
export const estimateTokens = ({ name, description, inputSchema }: Tool): number =>
  tokensIn({ name, description, inputSchema });
