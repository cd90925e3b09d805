import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { onTestFinished, vi } from 'vitest';
import { openRunner } from '../../src/run/runner/index.js';
import { loadTargets } from '../../src/sources/load.js';
import { firstcallJson } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const { createSecureContext } = tls;

export const QUERY = { query: { prefill: 'tea', minLength: 1, pattern: '\\S' } };

/** The files of an Actor on the real SDK. Its code finds `Actor` started and `input` read. */
export function actor(name, code, { fields = QUERY, required = ['query'], definition = {}, files = {} } = {}) {
  return {
    ...actorFiles(name, inputSchema(fields, { required }), definition),
    [`${name}/main.mjs`]: `import { Actor } from 'apify';\nawait Actor.init();\nconst input = await Actor.getInput();\n${code}\n`,
    ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
  };
}

/** The files of an Actor that has only these besides its schema. */
export const bare = (name, files, definition = {}) => ({
  ...actorFiles(name, inputSchema(QUERY, { required: ['query'] }), definition),
  ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
});

/** An Actor without the SDK, which starts in a tenth of the time. Its one row is what `code` returns. */
export const quick = (code, { name = 'web', files = {}, definition = {} } = {}) => {
  const main = `import fs from 'node:fs';
    const input = JSON.parse(fs.readFileSync('storage/key_value_stores/default/INPUT.json'));
    const row = await (async () => { ${code} })();
    fs.mkdirSync('storage/datasets/default', { recursive: true });
    fs.writeFileSync('storage/datasets/default/1.json', JSON.stringify(row));`;
  return bare(name, { 'main.mjs': main, ...files }, definition);
};

/** The runner of the one Actor in a folder, in this process. */
export async function runnerIn(folder, options = {}) {
  const [target] = await loadTargets(folder);
  return openRunner(target, options);
}

/** The facts of one run of the one Actor in a folder. */
export const factsIn = async (folder, { input = { query: 'tea' }, upstream = undefined, ...options } = {}) =>
  (await runnerIn(folder, options)).run(input, { upstream });

/** A folder of Actors that share this repository's packages. */
export function project(...files) {
  const folder = folderWith(Object.assign({}, ...files));
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  return folder;
}

/** Runs `firstcall run` in a folder, and adds each target's report under its short name. */
export async function run(cwd, args = [], env = {}) {
  const result = await firstcallJson(['run', ...args], { cwd, env });
  const targets = Object.fromEntries(result.report.targets.map((target) => [target.name.split('/')[1], target]));
  return { ...result, targets };
}

export const callOf = (target, id) => target.calls.find((call) => call.id === id);

/** What would be held against a target: its errors and warnings, and any doubt about it or about a run. */
export const faultsOf = (target) => [
  ...target.findings.filter(({ severity }) => severity !== 'note').map(({ severity, rule }) => `${severity} ${rule}`),
  ...(target.undetermined ? [`undetermined: ${target.undetermined}`] : []),
  ...target.calls.filter((call) => call.observed && call.undetermined).map(({ id }) => `unclear ${id}`),
];

function localhostCertificate() {
  const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost';
  const pem = execFileSync('openssl', ['req', ...options.split(' '), '-addext', 'subjectAltName=DNS:localhost'], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return { key: pem, cert: pem.slice(pem.indexOf('-----BEGIN CERTIFICATE')) };
}

let certificate;

/** A loopback upstream, over HTTP and over HTTPS with HTTP/2 on offer. */
export async function upstream(answer = ({ url }, _response) => ({ path: url })) {
  certificate ??= localhostCertificate();
  const { key, cert } = certificate;
  const seen = { connections: 0, requests: [] };
  async function handle(incoming, response) {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    seen.requests.push(request);
    response.setHeader('content-type', 'application/json');
    const body = answer(request, response);
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
  const [plain, secure] = [createServer(handle), createSecureServer({ key, cert, allowHTTP1: true }, handle)];
  for (const server of [plain, secure]) {
    server.on('connection', () => seen.connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
  }
  return {
    seen,
    http: `http://localhost:${plain.address().port}`,
    https: `https://localhost:${secure.address().port}`,
    certificateFile: join(folderWith({ 'certificate.pem': cert }), 'certificate.pem'),
    /** Makes this process trust it until the test ends. */
    trust() {
      const spy = vi.spyOn(tls, 'createSecureContext');
      spy.mockImplementation((options) => createSecureContext({ ...options, ca: cert }));
      onTestFinished(() => spy.mockRestore());
    },
  };
}

export const recordingOf = (folder, name) => readFileSync(join(folder, name, 'firstcall.recording.json'), 'utf8');
