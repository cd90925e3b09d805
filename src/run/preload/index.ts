// This runs inside the Actor's process, ahead of its code.
import { openSync, writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { guardFiles } from './files.js';
import { watchMissingPackages } from './packages.js';
import { type HookSettings, type Note, SETTINGS_VARIABLE } from './protocol.js';
import { watchSdk } from './sdk.js';
import { endIdleServer } from './servers.js';
import { redirectSockets } from './sockets.js';
import { watchCaughtErrors, watchEnding } from './throws.js';
import { skipIdleWaits } from './waits.js';

function once(work: () => void): () => void {
  let isDone = false;
  return () => {
    if (!isDone) work();
    isDone = true;
  };
}

const settings: HookSettings = JSON.parse(process.env[SETTINGS_VARIABLE] ?? '');
const events = openSync(settings.eventsFile, 'a');
const note: Note = (event) => void writeSync(events, `${JSON.stringify(event)}\n`);

// A debugger would slow the loading of packages down by half, so it waits until the input is read.
guardFiles(settings, note, settings.watchesThrows ? once(() => watchCaughtErrors(note)) : undefined);
watchSdk(settings, note);
watchMissingPackages(note);
watchEnding(note);
if (settings.stopsAtRequest || settings.skipsWaits) endIdleServer(note);
if (!settings.isLive) {
  const startSkipping = settings.skipsWaits ? once(skipIdleWaits()) : undefined;
  redirectSockets(settings, note, startSkipping);
}
syncBuiltinESMExports();
