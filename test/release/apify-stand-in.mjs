#!/usr/bin/env node
// Sends the two writes of `apify push` in a tenth of the time. real-cli.test.ts runs the real one.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

const [command, actorId, , folder, , buildTag] = process.argv.slice(2);

function send(method, path, body) {
  const { token } = JSON.parse(readFileSync(join(homedir(), '.apify/auth.json'), 'utf8'));
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return new Promise((answered) => {
    const url = `${process.env.APIFY_CLIENT_BASE_URL}/v2/${path}`;
    request(url, { method, headers }, (response) => answered(json(response))).end(JSON.stringify(body));
  });
}

if (command === '--version') console.log('apify-cli/1.10.0');
else {
  const { version, environmentVariables } = JSON.parse(readFileSync(join(folder, '.actor/actor.json'), 'utf8'));
  const sourceFiles = readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('.git/') && statSync(join(folder, name)).isFile())
    .map((name) => ({ name, format: 'TEXT', content: readFileSync(join(folder, name), 'utf8') }));
  const envVars =
    environmentVariables &&
    Object.entries(environmentVariables).map(([name, value]) => ({ name, value, isSecret: value[0] === '@' }));
  await send('PUT', `actors/${actorId}/versions/${version}`, { sourceFiles, buildTag, envVars });
  const { data } = await send('POST', `actors/${actorId}/builds?version=${version}`);
  console.log(JSON.stringify({ build: { id: data.id, number: data.buildNumber } }));
}
