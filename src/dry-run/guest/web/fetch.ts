import { type Options, optionsIn, parse } from '../host.js';
import { acceptIn, STATUS_TEXTS, send } from '../network.js';
import { Buffer } from '../node/buffer.js';
import { unknown } from '../unknown.js';
import { Pairs, URL } from './url.js';

export class Headers extends Pairs {
  protected override keyOf(name: unknown) {
    return String(name).toLowerCase();
  }

  getSetCookie() {
    return this.getAll('set-cookie');
  }

  raw() {
    return Object.fromEntries(this.pairs.map(([name, value]) => [name, [value]]));
  }
}

export class FormData extends Pairs {
  getHeaders() {
    return {};
  }

  toJSON() {
    return Object.fromEntries(this.pairs);
  }
}

export class Request {
  url: string;
  method: unknown;
  body: unknown;
  headers: Headers;

  constructor(address: unknown, init?: unknown) {
    const {
      url = address,
      method = 'GET',
      body,
      headers,
    } = { ...(address instanceof Request && address), ...optionsIn(init) } as Options;
    if (!URL.canParse(url)) throw new TypeError(`Failed to parse URL from ${url}`);
    this.url = new URL(url).href;
    this.method = method;
    this.body = body;
    this.headers = new Headers(headers);
  }
}

export class Response {
  status: number;
  headers: Headers;
  url = '';
  redirected = false;
  #text: string;

  constructor(body?: unknown, { status = 200, headers }: { status?: number; headers?: unknown } = {}) {
    this.#text = String(body ?? '');
    this.status = status;
    this.headers = new Headers(headers);
  }

  get ok() {
    return this.status >= 200 && this.status < 300;
  }

  get statusText() {
    return STATUS_TEXTS[this.status] ?? '';
  }

  get body() {
    return unknown('Response.body');
  }

  text = async () => this.#text;
  json = async () => parse(this.#text);
  buffer = async () => Buffer.from(this.#text);
  bytes = this.buffer;
  arrayBuffer = async () => Buffer.from(this.#text).buffer;
  blob = async () => unknown('Blob');
  clone = () => this;
}

export async function fetch(address: unknown, init?: unknown): Promise<Response> {
  const { method, url, body, headers } = new Request(address, init);
  const answer = await send(method, url, body, acceptIn(headers)).catch((cause) => {
    throw Object.assign(new TypeError('fetch failed'), { cause });
  });
  const response = new Response(answer.body, {
    status: answer.status,
    headers: { 'content-type': answer.contentType },
  });
  return Object.assign(response, { url });
}
