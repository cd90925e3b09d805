import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadPlayer } from '../../src/run/network/player.js';
import { Recorder } from '../../src/run/network/recorder.js';
import { folderWith } from '../support/fixtures.js';

const SITE = 'https://shop.example';

/** Each puts a credential somewhere in a request. */
const PLACES = {
  bearer: (secret) => ({ headers: { authorization: `Bearer ${secret}` } }),
  basic: (secret) => ({ headers: { authorization: `Basic ${btoa(`ada:${secret}`)}` } }),
  header: (secret) => ({ headers: { 'x-rapidapi-key': secret } }),
  cookie: (secret) => ({ headers: { cookie: `theme=dark; session=${secret}` } }),
  query: (secret) => ({ url: `${SITE}/?${new URLSearchParams({ q: 'tea', apiKey: secret })}` }),
  form: (secret) => ({ body: Buffer.from(String(new URLSearchParams({ client_secret: secret }))) }),
  json: (secret) => ({ body: Buffer.from(JSON.stringify({ login: { password: secret } })) }),
  xml: (secret) => ({ body: Buffer.from(`<login><Password>${secret}</Password></login>`) }),
};

const requestWith = (place, secret) => ({
  method: 'POST',
  url: `${SITE}/`,
  headers: {},
  body: Buffer.alloc(0),
  ...PLACES[place](secret),
});

/** Records one exchange, and gives a player of it. */
function recorded(file, request, response) {
  const recorder = new Recorder(file);
  recorder.add({ call: 'prefill', request, response }, []);
  recorder.save();
  return loadPlayer(file)('prefill', []);
}

const secrets = fc.stringMatching(/^([a-w\d][+/=._-]?){2,15}$/).map((end) => `s3cret${end}`);

test('a credential and its echo are left out of a recording, which then answers for any other credential', async () => {
  const file = join(folderWith(), 'recording.json');
  await fc.assert(
    fc.property(fc.constantFrom(...Object.keys(PLACES)), secrets, secrets, (place, real, replayed) => {
      const response = { status: 200, headers: {}, body: Buffer.from(JSON.stringify({ tea: 3, echo: real })) };
      const play = recorded(file, requestWith(place, real), response);
      expect(readFileSync(file, 'utf8')).not.toContain('s3cret');
      const answer = play(requestWith(place, replayed)).response;
      expect(JSON.parse(String(answer.body))).toEqual({ tea: 3, echo: '[secret]' });
    }),
    { numRuns: 150 },
  );
});

test('bytes that hold no credential are replayed unchanged', async () => {
  const file = join(folderWith(), 'recording.json');
  const request = { method: 'GET', url: `${SITE}/`, headers: {}, body: Buffer.alloc(0) };
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => {
      const body = Buffer.from(bytes);
      const play = recorded(file, request, { status: 200, headers: {}, body });
      expect(play(request).response.body).toEqual(body);
    }),
    { numRuns: 50 },
  );
});
