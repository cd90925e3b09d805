import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { expect } from 'vitest';
import { folderWith } from '../../support/fixtures.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The features that use the network or outlive the command. */
const OFF = `apps plugins remote_plugin plugin_sharing tool_suggest api_key_model_discovery model_catalog_lookup
  daemon_auto_start daemon_updates in_app_updates system_proxy_fallback skill_mcp_dependency_install
  unbounded_connection_retries enable_request_compression shell_snapshot shell_tool`.split(/\s+/);

const configFor = (origin, server, listing) => `
model = "stand-in"
model_provider = "loopback"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
${OFF.map((feature) => `features.${feature} = false`).join('\n')}

[model_providers.loopback]
name = "loopback"
base_url = "${origin}/v1"
wire_api = "responses"

[mcp_servers.${server}]
command = ${JSON.stringify(process.execPath)}
args = ${JSON.stringify(['--import', here('../../../node_modules/tsx/dist/loader.mjs'), here('stdio-server.ts'), listing])}
required = true
startup_timeout_sec = 120
`;

/** Runs the real Codex against a stand-in model, and gives the server's tools as its request holds them. */
export async function toolsSentByCodex(tools, server) {
  const requests = [];
  const elsewhere = [];
  const model = createServer(async (request, response) => {
    if (request.url !== '/v1/responses') {
      elsewhere.push(request.url);
      return response.writeHead(404).end();
    }
    requests.push(await json(request));
    const done = { type: 'response.completed', response: { id: 'done' } };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(done)}\n\n`);
  });
  // The stand-in is the proxy too, so a request for any other address ends here and fails the test.
  model.on('connect', (request, socket) => {
    elsewhere.push(request.url);
    socket.destroy();
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${model.address().port}`;
  try {
    const listing = join(folderWith({ 'tools.json': tools }), 'tools.json');
    const home = folderWith({ 'config.toml': configFor(origin, server, listing) });
    const env = { HOME: home, CODEX_HOME: home, HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: '127.0.0.1' };
    const args = [
      here('../node_modules/@openai/codex/bin/codex.js'),
      'exec',
      '--skip-git-repo-check',
      '--ephemeral',
      'Hello',
    ];
    const nodeOptions = { cwd: home, env, stdio: ['ignore', 'pipe', 'pipe'] };
    const { exitCode, stderr } = await x(process.execPath, args, { nodeOptions, timeout: 240_000 });
    expect(exitCode, stderr).toBe(0);
  } finally {
    model.close();
  }
  expect(elsewhere).toEqual([]);
  return requests[0].tools.find(({ name }) => name === `mcp__${server}`)?.tools ?? [];
}
