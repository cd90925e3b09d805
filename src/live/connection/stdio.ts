import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { jsonIn } from '../../json/values.js';
import { redactor } from '../../secrets/redact.js';
import { causeOf, UserError } from '../../system/errors.js';
import { bindTree, killTree, OWN_GROUP } from '../../system/process-tree.js';
import { clip, plural } from '../../text/words.js';
import { type CommandAddress, secretsOf } from './address.js';
import { FloodMeter, NoAnswer, type OpenWire } from './wire.js';

/** As an agent host does, and so that no credential of this shell reaches a server that it was not given for. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|LOGNAME|SHELL|TERM|LANG|LC_[A-Z]+|TZ|TMPDIR|TE?MP|XDG_\w+|VIRTUAL_ENV|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|NPM_CONFIG_REGISTRY|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|USERPROFILE|SYSTEM(DRIVE|ROOT)|PROGRAMFILES|COMSPEC)$/i;
const KEPT_OF_STDERR = 16_384;
const GRACE_MS = 1000;
const NEWLINE = 10;

/** The line of a dying program's log that most likely says why. */
function lastWords(log: string): string {
  const lines = stripVTControlCharacters(log).split('\n');
  const said = lines.map((line) => line.trim()).filter((line) => line !== '');
  return said.findLast((line) => /^[\w.]*(Error|Exception)\b/i.test(line)) ?? said.at(-1) ?? '';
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
      throw new UserError(`Cannot start ${command}${cwd ? ` in ${cwd}` : ''}: ${causeOf(error)}.`);
    });
    bindTree(child);
    const shown = (text: string) => clip(redactor(secretsOf(address))(text), 300);

    let log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      log = (log + text).slice(-KEPT_OF_STDERR);
    });

    const noise = { lines: 0, first: '' };
    function readLine(line: string): void {
      const message = line.startsWith('{') && line.includes('"jsonrpc"') ? jsonIn(line) : undefined;
      if (message) listener.message(message);
      else if (line !== '' && noise.lines++ === 0) noise.first = line;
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
      const words = shown(lastWords(log));
      const ending = code === null ? `was ended by ${signal}` : `exited with code ${code}`;
      listener.fail(new NoAnswer(`the server ${ending}${words && `: ${words}`}`));
    });

    return {
      async send(message) {
        meter.note(message);
        child.stdin.write(`${JSON.stringify(message)}\n`);
      },
      remark: () =>
        noise.lines === 0
          ? undefined
          : `The server printed ${plural(noise.lines, 'line')} of noise on stdout, where only JSON-RPC belongs: ${shown(noise.first)}`,
      async close() {
        child.stdin.end();
        if (child.kill('SIGTERM')) await Promise.race([once(child, 'exit'), sleep(GRACE_MS, 0, { ref: false })]);
        killTree(child);
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      },
    };
  };
