import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { prepareDryRun } from '../../src/dry-run/index.js';
import { loadTargets } from '../../src/sources/load.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

export const INPUT = { query: 'green tea' };

/** Code on the SDK. `body` starts on line 2, with `input` read. */
export const onSdk = (body, imports = '') =>
  `import { Actor } from 'apify'; ${imports} await Actor.init(); const input = await Actor.getInput();\n${body}\nawait Actor.exit();`;

/** The files of a repository with one Actor, in the folder `actor`. */
export const repositoryWith = (files) => ({
  '.git/HEAD': '',
  ...actorFiles('actor', inputSchema({ query: { prefill: INPUT.query }, mode: {} })),
  'actor/package.json': { type: 'module' },
  ...files,
});

export async function openIn(folder) {
  const [target] = await loadTargets(join(folder, 'actor'));
  const runner = await prepareDryRun(target);
  onTestFinished(() => runner.close(true));
  return runner;
}

export const openFiles = (files) => openIn(folderWith(repositoryWith(files)));

export const openCode = (body, imports = '', files = {}) =>
  openFiles({ 'actor/main.js': onSdk(body, imports), ...files });

export const factsOf = async (body, imports = '', upstream = undefined) =>
  (await openCode(body, imports)).run(INPUT, { upstream });

export const placeOf = (location) =>
  location && `${location.file.replace(/.*firstcall-test-\w+\//, '')}:${location.line}`;
