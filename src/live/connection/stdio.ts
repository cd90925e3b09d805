import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'cross-spawn';
import { isObject, type JsonObject, jsonIn } from '../../json/values.js';
import { causeOf, UserError } from '../../system/errors.js';
import { bindTree, killTree, OWN_GROUP } from '../../system/process-tree.js';
import type { CommandAddress } from './address.js';
import { FloodMeter, NoAnswer, type Noise, type OpenWire } from './wire.js';

/** A server gets only these of the shell's variables, as from an agent host, so no credential reaches it unasked. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|LOGNAME|SHELL|TERM|LANG|LC_[A-Z]+|TZ|TMPDIR|TE?MP|XDG_\w+|VIRTUAL_ENV|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|NPM_CONFIG_REGISTRY|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|USERPROFILE|SYSTEM(DRIVE|ROOT)|PROGRAMFILES|COMSPEC)$/i;
const KEPT_OF_STDERR = 16_384;
/** As long as the SDK's client waits for a server to end by itself. */
const EXIT_MS = 2000;
const SIGTERM_MS = 1000;
const NEWLINE = 10;

/** The line of a dying program's log that most likely says why. */
function lastWords(log: string): string {
  const lines = stripVTControlCharacters(log).split('\n');
  const said = lines.map((line) => line.trim()).filter((line) => line !== '');
  return said.findLast((line) => /^[\w.]*(Error|Exception)\b/i.test(line)) ?? said.at(-1) ?? '';
}

/** A line's JSON-RPC message, and what was printed before it or in its place. */
function splitLine(line: string): { printed: string; message?: JsonObject } {
  for (const start of line.includes('"jsonrpc"') ? [0, line.search(/\{\s*"(jsonrpc|result|error|id)"/)] : []) {
    const message = start < 0 ? undefined : jsonIn(line.slice(start));
    // A server that logs the requests that it gets is only noisy.
    const isMessage = isObject(message) && 'jsonrpc' in message && (start === 0 || !('method' in message));
    if (isMessage) return { printed: line.slice(0, start), message };
  }
  return { printed: line };
}

/** The SDK's stdio transport has no bound on noise, and leaves a server's own children running. */
export const stdioWire =
  (address: CommandAddress): OpenWire =>
  async (listener) => {
    const { command, args = [], env, cwd } = address;
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
    const child = spawn(command, args, {
      ...OWN_GROUP,
      cwd,
      env: { ...inherited, ...env },
    }) as ChildProcessWithoutNullStreams;
    await once(child, 'spawn').catch((error) => {
      const mayBeLine = args.length === 0 && command.includes(' ');
      const hint = mayBeLine ? ' If that is a whole command line, give each word separately.' : '';
      throw new UserError(`Cannot start ${command}${cwd ? ` in ${cwd}` : ''}: ${causeOf(error)}.${hint}`);
    });
    bindTree(child);
    const exit = new Promise((resolve) => child.once('exit', () => resolve(true)));

    let log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      log = (log + text).slice(-KEPT_OF_STDERR);
    });

    let noise: Noise | undefined;
    function readLine(line: string): void {
      const { printed, message } = splitLine(line);
      if (message) listener.message(message);
      if (printed === '') return;
      noise ??= { lines: 0, first: printed };
      noise.lines++;
      if (message && !noise.spoilsMessage) Object.assign(noise, { first: printed, spoilsMessage: true });
    }

    const meter = new FloodMeter(listener);
    let unfinished: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => {
      if (!meter.admits(chunk)) return void child.stdout.destroy();
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end === 0) return void unfinished.push(chunk);
      const lines = Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString();
      unfinished = [chunk.subarray(end)];
      for (const line of lines.split('\n')) readLine(line.trim());
    });

    child.stdin.on('error', () => {});
    child.on('close', (code, signal) => {
      const words = lastWords(log);
      const ending = code === null ? `was ended by ${signal}` : `exited with code ${code}`;
      listener.fail(new NoAnswer(`the server ${ending}${words && `: ${words}`}`, undefined, { hasExited: true }));
    });

    return {
      async send(message) {
        meter.note(message);
        child.stdin.write(`${JSON.stringify(message)}\n`);
      },
      noise: () => noise,
      printed: () => noise?.first ?? lastWords(log),
      async close(isStuck) {
        const exitsWithin = (ms: number) => Promise.race([exit, sleep(ms, false, { ref: false })]);
        child.stdin.end();
        if (!(await exitsWithin(isStuck ? 0 : EXIT_MS)) && child.kill('SIGTERM')) await exitsWithin(SIGTERM_MS);
        killTree(child);
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      },
    };
  };
