import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const folders = (process.env.PATH ?? '').split(delimiter);

export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);

/** The machine's own Chromium, in which no host name resolves. */
export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error('There is no chromium on the PATH.');
  return chromium.launch({ executablePath: chromiumPath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
}
