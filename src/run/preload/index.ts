// This runs inside the Actor's process, ahead of its code.
import { openSync, writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { guardFiles } from './files.js';
import { type HookSettings, type Note, SETTINGS_VARIABLE } from './protocol.js';
import { watchSdk } from './sdk.js';
import { endIdleServer } from './servers.js';
import { redirectSockets } from './sockets.js';
import { watchCaughtErrors, watchEnding } from './throws.js';
import { skipIdleWaits } from './waits.js';

const settings: HookSettings = JSON.parse(process.env[SETTINGS_VARIABLE] ?? '');
const events = openSync(settings.eventsFile, 'a');
const note: Note = (event) => void writeSync(events, `${JSON.stringify(event)}\n`);

guardFiles(settings, note);
watchSdk(settings, note);
watchEnding(note);
if (settings.watchesThrows) watchCaughtErrors(note);
if (settings.stopsAtRequest || settings.skipsWaits) endIdleServer(note);
if (!settings.isLive) {
  const startSkipping = settings.skipsWaits ? skipIdleWaits() : undefined;
  redirectSockets(settings, note, startSkipping);
}
syncBuiltinESMExports();
