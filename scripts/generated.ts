import { mkdirSync, writeFileSync } from 'node:fs';

/** Writes a module under src/generated, which git ignores. */
export function writeGenerated(name: string, content: string): void {
  const folder = new URL('../src/generated/', import.meta.url);
  mkdirSync(folder, { recursive: true });
  writeFileSync(new URL(name, folder), content);
}
