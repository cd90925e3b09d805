import { describe, expect, it } from 'vitest';
import { FIRST_LINE, factsOf, REAL_PACKAGES } from './actors.js';

const URL = 'https://shop.test/search';

describe('the stand-in for the SDK', () => {
  it('reports reads, rows, records, charges and the status message', async () => {
    const facts = await factsOf(`
await Actor.push_data([{'q': given['query']}, {'n': float('nan'), 'limit': given.get('limit')}], charged_event_name='row')
await (await Actor.open_dataset(name='other')).push_data({'hidden': True})
await Actor.set_value('OUTPUT', {})
await Actor.charge('start')
await Actor.exit(status_message='Done')`);
    expect(facts).toMatchObject({
      status: 'SUCCEEDED',
      statusMessage: 'Done',
      rows: [{ q: 'tea' }, { n: null, limit: null }],
      records: ['OUTPUT'],
      charges: [
        { event: 'row', count: 2 },
        { event: 'start', count: 1 },
      ],
      reads: ['query', 'limit'],
      readsAll: false,
      doubt: undefined,
    });
  });

  it('sees that the input was passed on whole', async () => {
    expect((await factsOf('dict(**given)')).readsAll).toBe(true);
  });

  it.each([
    ["raise ValueError('no query')", 91, { name: 'ValueError', message: 'no query', isDeliberate: true }],
    ["given['absent']", 91, { name: 'KeyError', isDeliberate: false }],
    ["given.get('absent').strip()", 91, { name: 'AttributeError', isDeliberate: false }],
    ["await Actor.fail('no query')", 91, { name: 'TypeError' }],
    ["await Actor.fail(exception=KeyError('x'))", 1, { name: 'KeyError' }],
  ])('ends as the SDK does after %s', async (code, exitCode, thrown) => {
    const facts = await factsOf(code, { top: 'import pandas as pd\nTABLE = pd.DataFrame()' });
    expect(facts).toMatchObject({ status: 'FAILED', exitCode, thrown, doubt: undefined, statusMessage: undefined });
    expect(facts.thrown.location ?? facts.exitAt).toMatchObject({
      file: expect.stringMatching(/main\.py$/),
      line: FIRST_LINE,
    });
  });

  it('tells an error that `finally` hides from one that was caught', async () => {
    const hidden = await factsOf("try:\n    raise ValueError('lost')\nfinally:\n    await Actor.exit()");
    const caught = await factsOf("try:\n    raise ValueError('lost')\nexcept ValueError:\n    await Actor.exit()");
    expect(hidden).toMatchObject({ status: 'SUCCEEDED', thrown: { message: 'lost' } });
    expect(caught).toMatchObject({ status: 'SUCCEEDED', thrown: undefined });
  });

  it('has a log formatter, and names a member that it lacks', async () => {
    const top = `import logging, apify.log
handler = logging.StreamHandler(); handler.setFormatter(apify.log.ActorLogFormatter()); logging.root.addHandler(handler)`;
    const logged = await factsOf("Actor.log.info('hi'); await Actor.fail()", { top });
    const lacking = await factsOf("await Actor.add_webhook('x'); await Actor.fail()");
    expect([logged.doubt, lacking.doubt?.data]).toEqual([
      undefined,
      { name: 'apify', member: 'apify.Actor.add_webhook' },
    ]);
  });

  it('locates a syntax error', async () => {
    const facts = await factsOf('pass', { top: 'import bs4\n\nif True print(1)' });
    expect(facts).toMatchObject({ doubt: undefined, thrown: { name: 'SyntaxError', location: { line: 3 } } });
  });
});

const CLIENTS = {
  urllib: [
    'import urllib.request as client\nFailure = OSError',
    `body = json.load(client.urlopen('${URL}?q=' + given['query'], b'{"a": 1}'))`,
  ],
  requests: [
    'import requests\nfrom requests.exceptions import RequestException as Failure',
    `answer = requests.Session().post('${URL}', params={'q': given['query']}, json={'a': 1}); answer.raise_for_status(); body = answer.json()`,
  ],
  httpx: [
    'import httpx\nFailure = httpx.HTTPError',
    `answer = await httpx.AsyncClient(base_url='https://shop.test').post('/search', params={'q': given['query']}, content='{"a": 1}'); answer.raise_for_status(); body = answer.json()`,
  ],
  aiohttp: [
    'import aiohttp\nFailure = aiohttp.ClientError',
    `async with aiohttp.ClientSession() as session, session.post('${URL}', params={'q': given['query']}, json={'a': 1}) as answer:\n        answer.raise_for_status(); body = await answer.json()`,
  ],
};

describe.each([
  ['stand-in', undefined],
  ['installed', REAL_PACKAGES],
])('%s clients', (kind, packages) => {
  it.skipIf(kind === 'installed' && !packages).each(Object.keys(CLIENTS))('%s is seen and answered', async (name) => {
    const [top, call] = CLIENTS[name];
    const code = `try:\n    ${call}\nexcept Failure:\n    body = 'failed'\nawait Actor.push_data({'body': body})`;
    const upstreams = [undefined, 'empty-list', 'down', 'server-error'];
    const [held, ...answered] = await Promise.all(
      upstreams.map((upstream) => factsOf(code, { top, packages, upstream })),
    );
    expect(held).toMatchObject({
      status: 'STOPPED',
      requests: [{ method: 'POST', url: `${URL}?q=tea`, body: '{"a": 1}' }],
      doubt: undefined,
    });
    expect(answered.map(({ rows }) => rows[0]?.body)).toEqual([[], 'failed', 'failed']);
  });
});

describe('other requests', () => {
  it.each([
    [
      'from crawlee.crawlers import ParselCrawler',
      `crawler = ParselCrawler()\n@crawler.router.default_handler\nasync def handle(context): pass\nawait crawler.run(['${URL}'])`,
      [{ method: 'GET', url: URL }],
    ],
    [
      'from playwright.async_api import async_playwright',
      `async with async_playwright() as p:\n    page = await (await p.chromium.launch()).new_page()\n    await page.goto('${URL}')\n    await page.fill('#q', given['query'])\n    await Actor.push_data({'title': await page.title()})`,
      [
        { method: 'GET', url: URL },
        { method: 'TYPE', body: expect.stringContaining('tea') },
      ],
    ],
    [
      'from openai import OpenAI',
      "OpenAI().responses.create(model='m', input=given['query'])",
      [{ method: 'CALL', body: expect.stringContaining('tea') }],
    ],
    [
      'from docs import Embedder, PageLoader',
      "if Embedder(key=given['query']): list(PageLoader(given['query']).load())",
      [{ method: 'CALL', body: "docs.PageLoader('tea').load()" }],
    ],
    ['', "await Actor.call('apify/other', {'q': given['query']})", [{ body: '{"q": "tea"}' }]],
  ])('are seen: %s %s', async (top, code, requests) => {
    expect(await factsOf(code, { top })).toMatchObject({ status: 'STOPPED', requests, rows: [], doubt: undefined });
  });

  it("do not include the start of a graph of the author's own functions", async () => {
    const code =
      "graph = Graph(dict)\ngraph.add_node('ask', lambda state: state)\ngraph.compile().invoke(given['query'])";
    expect(await factsOf(code, { top: 'from flows import Graph' })).toMatchObject({
      requests: [],
      doubt: { code: 'package-stood-in', data: { name: 'flows' } },
    });
  });

  it('refuses a bare socket', async () => {
    const facts = await factsOf("socket.create_connection(('127.0.0.1', 5432))", { top: 'import socket' });
    expect(facts.requests).toEqual([{ method: 'CONNECT', url: '127.0.0.1:5432' }]);
  });
});

describe('a stand-in for any other package', () => {
  it('takes decorators, base classes, exception classes, annotations and models', async () => {
    const top = `
import dataclasses, typing, httpx, tenacity
from pydantic import BaseModel, Field, field_validator
from tqdm import tqdm
from thing import Base, Kind
from thing.exceptions import Refused

class Input(BaseModel):
    search_text: str = Field(alias='query')
    limit: int = Field(3, ge=1)

    @field_validator('search_text')
    @classmethod
    def shout(cls, text): return text.upper()

@dataclasses.dataclass
class Own(Base[Kind], flag=True):
    kind: typing.Optional[Kind] = None
    other: Kind | None = None

@tenacity.retry(stop=tenacity.stop_after_attempt(3) | tenacity.stop_after_delay(9))
def search(options):
    try:
        {}['x']
    except (Refused, KeyError):
        with tqdm([options.limit]) as limits:
            limits.set_description('x')
            for limit in limits:
                httpx.get('${URL}', params={'q': options.search_text, 'n': limit})`;
    const facts = await factsOf('Own(); search(Input(**given))', { top });
    expect(facts).toMatchObject({ requests: [{ url: `${URL}?q=TEA&n=3` }], doubt: undefined });
  });

  it.each([
    ['a branch', "if thing.is_bad(given['query']): raise ValueError('bad')"],
    ['a loop', "async for part in thing.split(given['query']): raise ValueError('bad')"],
    ['a result of the wrong type', 'import re; re.search("a", thing.NAME)'],
    ['a caught error', "try: ''.join([thing.slug(given['query'])])\nexcept TypeError: pass\nawait Actor.fail()"],
    ['a server that never starts', 'thing.serve(port=1, host="x")'],
    ['a check before a request', `if not thing.is_good(given['query']): return\nimport httpx; httpx.get('${URL}')`],
    ['names from import *', 'exec("from thing import *; helper()")'],
    ['a program that is not here', 'import subprocess; subprocess.run(["no-such-program"])'],
  ])('makes a doubt of %s', async (_, code) => {
    expect((await factsOf(code, { top: 'import thing' })).doubt).toBeDefined();
  });

  it.each([
    ['limit: int | None', { message: expect.stringContaining('limit: Field required') }, undefined],
    ['limit: HttpUrl', expect.anything(), expect.objectContaining({ code: 'package-stood-in' })],
  ])('refuses for pydantic only in a plain model: %s', async (declaration, thrown, doubt) => {
    const top = `from __future__ import annotations\nfrom pydantic import BaseModel, HttpUrl\nclass Input(BaseModel):\n    ${declaration}`;
    expect(await factsOf('Input(**given).limit.real', { top })).toMatchObject({ thrown, doubt });
  });

  it('stops where the answer goes into it', async () => {
    const code = `if not BeautifulSoup(httpx.get('${URL}').text).title: raise ValueError('no title')`;
    const facts = await factsOf(code, { top: 'import httpx\nfrom bs4 import BeautifulSoup', upstream: 'empty-object' });
    expect(facts).toMatchObject({ status: 'STOPPED', thrown: undefined, doubt: undefined });
  });

  it("does not blame syntax that the image's newer Python may take", async () => {
    const files = { Dockerfile: 'FROM apify/actor-python:3.99\nCMD python main.py' };
    const facts = await factsOf('pass', { top: 'type Name = = str', files });
    expect(facts.doubt).toEqual({ code: 'unlike-the-image', data: { what: 'Python 3.99' } });
  });

  it("is not given to a wrong import of the author's own module", async () => {
    const files = { 'src/__main__.py': 'import helpers', 'src/helpers.py': '' };
    expect((await factsOf('pass', { files })).thrown).toMatchObject({ name: 'ModuleNotFoundError' });
  });
});
