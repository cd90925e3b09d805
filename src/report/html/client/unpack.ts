import type { TargetData } from '../target/data.js';
import { fromStored } from '../target/stored.js';

export async function unpack(base64: string): Promise<TargetData[]> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).text();
  return lines.split('\n').map(fromStored);
}
