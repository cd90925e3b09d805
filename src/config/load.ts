import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../contracts/settings.js';
import { readDocument } from '../json/document.js';

export const CONFIG_FILE = 'firstcall.config.json';

/** Reads the named config, or else the one in the working directory if there is one. */
export async function loadConfig(file?: string): Promise<Config> {
  if (file === undefined && !existsSync(CONFIG_FILE)) return {};
  const document = readDocument(resolve(file ?? CONFIG_FILE));
  const [{ conform }, { configFormat }] = await Promise.all([import('../json/shape.js'), import('./format.js')]);
  return conform(document, configFormat);
}
