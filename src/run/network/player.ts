import { existsSync } from 'node:fs';
import { parseExact, stringifyExact } from '../../json/exact.js';
import { isObject, jsonIn, mapValues } from '../../json/values.js';
import { fitsRedacted } from '../../secrets/redact.js';
import { trafficRedactor } from '../../secrets/traffic.js';
import { Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';
import type { HttpRequest, HttpResponse } from './messages.js';
import { type Exchange, readRecording, restoredResponse, secretsInMessage, storedRequest } from './recording.js';

/** Gives what was recorded for a request, if anything. Where the connection failed, that has no response. */
export type Player = (request: HttpRequest) => { response?: HttpResponse } | undefined;

/** Reads a recording. It gives a player for each run. */
export function loadPlayer(file: string): (call: string, secrets: readonly string[]) => Player {
  if (!existsSync(file)) throw new Undetermined({ code: 'no-recording', data: { file: displayPath(file) } });
  const exchanges = readRecording(file);

  return (call, secrets) => {
    const played = new Set<Exchange>();
    return (seen) => {
      const { method, url, body = '' } = storedRequest(seen, trafficRedactor([...secrets, ...secretsInMessage(seen)]));
      const matching = (fits: (stored: string, text: string) => boolean) =>
        exchanges.filter(
          ({ request }) => request.method === method && fits(request.url, url) && fits(request.body ?? '', body),
        );
      const same = matching(Object.is);
      const matches = same.length > 0 ? same : matching(fitsRedacted);
      // A repeated request gets the answers that this call got, in their order, and then the last one again.
      const ofThisCall = matches.filter((exchange) => exchange.call === call);
      const candidates = ofThisCall.length > 0 ? ofThisCall : matches;
      const exchange = candidates.find((candidate) => !played.has(candidate)) ?? candidates.at(-1);
      if (!exchange) return undefined;
      played.add(exchange);
      return { response: exchange.response && restoredResponse(exchange.response) };
    };
  };
}

const emptied = (value: unknown): unknown =>
  Array.isArray(value) ? [] : isObject(value) ? mapValues(value, emptied) : value;

/** A recorded answer as it would be if nothing had matched. Undefined for a page, whose lists cannot be told. */
export function withListsEmptied(response: HttpResponse | undefined): HttpResponse | undefined {
  if (!response || response.status >= 300) return response;
  const text = response.body.toString();
  if (jsonIn(text) === undefined) return undefined;
  return { ...response, body: Buffer.from(stringifyExact(emptied(parseExact(text)))) };
}
