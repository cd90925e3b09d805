import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRecording, saveRecording } from '../../src/run/network/recording.js';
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

const secrets = fc.stringMatching(/^[\w+/=.-]{2,30}$/).map((end) => `s3cret${end}`);

test('a credential and its echo are left out of a recording, which then answers for any other credential', () => {
  const file = join(folderWith(), 'recording.json');
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(PLACES)), secrets, secrets, (place, recorded, replayed) => {
      const response = { status: 200, headers: {}, body: Buffer.from(JSON.stringify({ tea: 3, echo: recorded })) };
      saveRecording(file, [{ call: 'prefill', request: requestWith(place, recorded), response }], []);
      expect(readFileSync(file, 'utf8')).not.toContain('s3cret');
      const answer = loadRecording(file)('prefill', [])(requestWith(place, replayed));
      expect(JSON.parse(String(answer.body))).toEqual({ tea: 3, echo: '[secret]' });
    }),
    { numRuns: 150 },
  );
});

test('bytes that hold no credential are replayed unchanged', () => {
  const file = join(folderWith(), 'recording.json');
  const request = { method: 'GET', url: `${SITE}/`, headers: {}, body: Buffer.alloc(0) };
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => {
      const body = Buffer.from(bytes);
      saveRecording(file, [{ call: 'prefill', request, response: { status: 200, headers: {}, body } }], []);
      expect(loadRecording(file)('prefill', [])(request).body).toEqual(body);
    }),
    { numRuns: 50 },
  );
});
