import { resolve } from 'node:path';
import type { Config } from '../core/settings.js';
import { readDocument } from '../json/document.js';
import { existingPath } from '../system/any-case.js';

export const CONFIG_FILE = 'firstcall.config.json';

export const configPath = (file?: string): string | undefined =>
  file === undefined ? existingPath(resolve(CONFIG_FILE)) : resolve(file);

/** Reads the named config, or else the one in the working directory if there is one. */
export async function loadConfig(file?: string): Promise<Config> {
  const path = configPath(file);
  if (path === undefined) return {};
  const document = readDocument(path);
  const [{ conform }, { configFormat }] = await Promise.all([import('../json/shape.js'), import('./format.js')]);
  return conform(document, configFormat);
}
