import type { LoadOptions, Target } from '../contracts/target.js';

export async function loadPublished(_patterns: readonly string[], _options: LoadOptions): Promise<Target[]> {
  throw new Error('unwritten');
}
