import { existsSync } from 'node:fs';
import { FileError } from '../../json/document.js';
import { trafficRedactor } from '../../secrets/traffic.js';
import { displayPath } from '../../system/paths.js';
import { writeAtomically } from '../../system/write-file.js';
import type { HttpRequest, HttpResponse } from './messages.js';
import { type Exchange, readRecording, secretsInMessage, storedRequest, storedResponse } from './recording.js';

export interface SeenExchange {
  call: string;
  request: HttpRequest;
  response?: HttpResponse;
}

const isDown = ({ response }: Exchange) => !response || response.status >= 500 || [408, 429].includes(response.status);
const hostOf = ({ request }: Exchange) => URL.parse(request.url)?.host ?? request.url;
const addressOf = ({ request }: Exchange) => `${request.method} ${request.url}`;

/** An exchange which shows that an upstream was down: nothing answered, or something stopped answering. */
function findOutage(fresh: Exchange[], old: Exchange[]): Exchange | undefined {
  const [answers, oldAnswers] = [fresh.filter((one) => !isDown(one)), old.filter((one) => !isDown(one))];
  const stopped = (keyOf: (exchange: Exchange) => string) => {
    const [now, before] = [new Set(answers.map(keyOf)), new Set(oldAnswers.map(keyOf))];
    return fresh.find((one) => before.has(keyOf(one)) && !now.has(keyOf(one)));
  };
  return answers.length === 0 ? fresh[0] : (stopped(hostOf) ?? stopped(addressOf));
}

function exchangesIn(file: string): Exchange[] {
  try {
    return existsSync(file) ? readRecording(file) : [];
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}

/** Collects the traffic of an Actor's runs. Nothing reaches the disk until its credentials are removed. */
export class Recorder {
  private readonly seen: SeenExchange[] = [];
  private readonly secrets = new Set<string>();

  constructor(private readonly file: string) {}

  /** `secrets` are those that the run was given. The traffic itself shows more. */
  add(exchange: SeenExchange, secrets: readonly string[]): void {
    const { request, response } = exchange;
    this.seen.push(exchange);
    for (const secret of [...secrets, ...secretsInMessage(request), ...(response ? secretsInMessage(response) : [])])
      this.secrets.add(secret);
  }

  /** Says what became of the recording. */
  save(): string {
    const redact = trafficRedactor([...this.secrets]);
    const exchanges = this.seen
      .toSorted((a, b) => (a.call < b.call ? -1 : Number(a.call > b.call)))
      .map(({ call, request, response }) => ({
        call,
        request: storedRequest(request, redact),
        response: response && storedResponse(response, redact),
      }));
    const [old, path] = [exchangesIn(this.file), displayPath(this.file)];
    const outage = findOutage(exchanges, old);
    if (outage) {
      const answer = outage.response ? `answered ${outage.response.status}` : 'did not answer';
      const kept = old.length > 0 ? `; ${path} is kept, so delete it if that is for good` : '';
      return `nothing was recorded, because ${hostOf(outage)} ${answer}${kept}`;
    }
    writeAtomically(this.file, `${JSON.stringify({ formatVersion: 1, exchanges }, null, 2)}\n`);
    return `recorded ${path}`;
  }
}
