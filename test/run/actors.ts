import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { firstcallJson } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

export const QUERY = { query: { prefill: 'tea', minLength: 1, pattern: '\\S' } };

/** The files of an Actor on the real SDK. Its code finds `Actor` started and `input` read. */
export function actor(name, code, { fields = QUERY, required = ['query'], definition = {}, files = {} } = {}) {
  return {
    ...actorFiles(name, inputSchema(fields, { required }), definition),
    [`${name}/main.mjs`]: `import { Actor } from 'apify';\nawait Actor.init();\nconst input = await Actor.getInput();\n${code}\n`,
    ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
  };
}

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

async function localhostCertificate() {
  const require = createRequire(import.meta.url);
  const { generateCACertificate, getCA } = require(join(dirname(require.resolve('mockttp')), 'util/certificates.js'));
  const authority = await generateCACertificate();
  const { key, cert } = await (await getCA(authority)).generateCertificate('localhost');
  return { key, cert, authority: authority.cert };
}

let certificate;

/** A loopback upstream, over HTTP and over HTTPS with HTTP/2 on offer. `env` makes firstcall trust it. */
export async function upstream(answer = ({ url }, _response) => ({ path: url })) {
  certificate ??= localhostCertificate();
  const { key, cert, authority } = await certificate;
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
    env: { NODE_EXTRA_CA_CERTS: join(folderWith({ 'authority.pem': authority }), 'authority.pem') },
  };
}

export const recordingOf = (folder, name) => readFileSync(join(folder, name, 'firstcall.recording.json'), 'utf8');
