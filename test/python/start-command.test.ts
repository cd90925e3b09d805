import { join, relative } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDockerfile } from '../../src/sources/dockerfile.js';
import { findStartCommand } from '../../src/sources/start-command.js';
import { folderWith } from '../support/fixtures.js';

/** The working folder, the command and the author's file, relative to the repository. */
function started(files, { actor = '.', definition = undefined, override = undefined } = {}) {
  const root = folderWith({ '.git/HEAD': '', ...files });
  const start = findStartCommand(join(root, actor), definition, override);
  return start && [relative(root, start.folder), start.command, start.source && relative(root, start.source)];
}

const scripts = (named) => ({ scripts: named });

describe('the start command', () => {
  it.each([
    ['exec form', 'CMD ["node", "b.js"]'],
    ['shell form', 'CMD node b.js > log.txt 2>&1'],
    ['a script', 'CMD npm run start:prod --silent'],
    ['a script that calls another', 'CMD ["yarn", "outer"]'],
    ['xvfb first', 'CMD ./start_xvfb_and_run_cmd.sh && npm run start:prod --silent'],
    [
      'xvfb around it',
      'ENTRYPOINT ["./xvfb-entrypoint.sh"]\nCMD ["xvfb-run", "-a", "-s", "-screen 0", "node", "b.js"]',
    ],
    ['an entrypoint with arguments', 'ENTRYPOINT ["node"]\nCMD ["b.js"]'],
    ['an entrypoint in shell form', 'ENTRYPOINT node b.js\nCMD ["a.js"]'],
    ['variables', 'ARG NAME=b\nENV FILE=$NAME.js\nCMD node $FILE'],
    ['a path in the image', 'WORKDIR /app\nCOPY . .\nCMD ["node", "/app/b.js"]'],
    ['a shell script', 'CMD ["./start.sh"]'],
    ['an earlier stage', 'FROM x AS base\nCMD node b.js\nFROM y\nCMD node a.js\nFROM base'],
    ['a heredoc and a health check', 'CMD node b.js\nRUN <<END\nCMD node a.js\nEND\nHEALTHCHECK \\\n CMD node a.js'],
    ['a server in the background', 'CMD ["sh", "-c", "node a.js & node b.js"]'],
  ])('comes from the Dockerfile before the start script: %s', (_, lines) => {
    const files = {
      Dockerfile: `FROM apify/actor-node:22\n${lines}`,
      'package.json': scripts({
        start: 'node a.js',
        'start:prod': 'cross-env A=1 node b.js',
        outer: 'pnpm start:prod',
      }),
      'start.sh': '#!/bin/sh\r\nset -e\r\nexec node b.js "$@"\r\n',
      'a.js': '',
      'b.js': '',
    };
    expect(started(files)).toEqual(['', 'node b.js', 'b.js']);
  });

  it.each([
    [{ Dockerfile: 'FROM apify/actor-python:3.13', 'src/__main__.py': '', 'main.py': '' }, 'python3 -m src'],
    [{ Dockerfile: 'FROM python\nCMD uv run python -u app.py', 'app.py': '' }, 'python3 -u app.py'],
    [{ 'main.py': '' }, 'python3 main.py'],
    [{ 'src/main.py': '' }, 'python3 src/main.py'],
    [{ 'scraper/__main__.py': '' }, 'python3 -m scraper'],
    [{ 'package.json': { main: 'lib/run.js' }, 'lib/run.js': '' }, 'node lib/run.js'],
    [{ 'package.json': '{', 'src/main.js': '' }, 'node src/main.js'],
    [{ Dockerfile: 'FROM alpine\nCMD ["bash", "main.sh"]', 'main.sh': 'curl x | jq .' }, 'bash main.sh'],
  ])('is found for %j', (files, command) => {
    expect(started(files)?.[1]).toBe(command);
  });

  it('leads from an unbuilt entry to its source, through an inherited tsconfig', () => {
    const files = {
      Dockerfile: 'FROM apify/actor-node\nCMD node out/cjs/main.js',
      'tsconfig.json': '{ "extends": "./base", /* built for Node */ "compilerOptions": { "outDir": "out/cjs" } }',
      'base.json': { compilerOptions: { rootDir: 'code' } },
      'code/main.ts': '',
    };
    expect(started(files)).toEqual(['', 'node out/cjs/main.js', 'code/main.ts']);
  });

  it('follows a workspace from the Docker context', () => {
    const files = {
      'shared/Dockerfile': 'FROM apify/actor-node\nCOPY . ./\nCMD npm run start --workspace=@x/one',
      'actors/one/package.json': { name: '@x/one', ...scripts({ start: 'node dist/index.js' }) },
      'actors/one/src/index.ts': '',
    };
    const definition = { dockerfile: '../../../shared/Dockerfile', dockerContextDir: '../../..' };
    expect(started(files, { actor: 'actors/one', definition })).toEqual([
      'actors/one',
      'node dist/index.js',
      'actors/one/src/index.ts',
    ]);
  });

  it("finds a module in the repository's own Python project", () => {
    const files = {
      'one/Dockerfile': 'FROM python\nCMD python -m tools.one',
      'pyproject.toml': '',
      'src/tools/one.py': '',
    };
    expect(started(files, { actor: 'one' })).toEqual(['one', 'python3 -m tools.one', 'src/tools/one.py']);
  });

  it('says that the entry is missing, and does not start another file', () => {
    const files = { Dockerfile: 'FROM node\nCMD node gone.js', 'main.js': '' };
    expect(started(files)).toEqual(['', 'node gone.js', undefined]);
  });

  it("takes a command in place of the Actor's own", () => {
    const files = { 'main.js': '', 'tool/run.py': '' };
    expect(started(files, { override: 'cd tool && python run.py' })).toEqual(['tool', 'python3 run.py', 'tool/run.py']);
  });

  it('finds none without code, or in scripts that call each other', () => {
    expect(started({ 'README.md': '', Dockerfile: 'FROM apify/actor-node' })).toBeUndefined();
    expect(started({ 'package.json': scripts({ start: 'npm run a; npm run a', a: 'npm start' }) })).toBeUndefined();
  });

  it('reads a Dockerfile that was saved on Windows', () => {
    const dockerfile = '\uFEFFfrom apify/actor-python:3.12\r\ncmd ["python", \\\r\n  # why\r\n  "app.py"]\r\n';
    expect(started({ '.actor/dockerfile': dockerfile, 'app.py': '', 'main.py': '' })?.[1]).toBe('python3 app.py');
  });
});

describe('the Dockerfile reader', () => {
  const keyword = fc.constantFrom('FROM', 'ARG', 'ENV', 'WORKDIR', 'COPY', 'ADD', 'RUN', 'CMD', 'ENTRYPOINT', '#', '');
  const pieces = [
    'a',
    'AS a',
    '--from=a',
    '--from=0',
    'A=$A$A',
    '__proto__=x',
    '$constructor',
    '${',
    ':-b}',
    '<<E',
    'E',
  ];
  const more = [
    '\\',
    '"',
    "'",
    '["node"',
    ']',
    '[1]',
    '..',
    '/',
    '.',
    'npm start',
    'sh -c',
    'node',
    'python -m',
    '&&',
    '\0',
  ];
  const word = fc.oneof(fc.constantFrom(...pieces, ...more), fc.string({ unit: 'binary', maxLength: 6 }));
  const line = fc.tuple(keyword, fc.array(word, { maxLength: 5 })).map(([first, rest]) => [first, ...rest].join(' '));
  const dockerfile = fc.array(line, { maxLength: 20 }).map((lines) => lines.join('\n'));

  it('gives any text an answer, and the same one with CRLF', async () => {
    await fc.assert(
      fc.property(dockerfile, (text) => {
        const image = parseDockerfile(text);
        expect(image.workdir).toMatch(/^\//);
        expect(parseDockerfile(text.replace(/\r?\n/g, '\r\n'))).toEqual(image);
      }),
      { numRuns: 500 },
    );
  });

  it('takes the last stage alone, whatever comes before it', async () => {
    await fc.assert(
      fc.property(dockerfile, fc.array(fc.string({ minLength: 1 }), { minLength: 1 }), (text, command) => {
        const closed = text.replaceAll('<<', '');
        const image = parseDockerfile(`${closed}\nRUN true\nFROM scratch\nCMD ${JSON.stringify(command)}`);
        expect(image.command).toEqual(command);
      }),
      { numRuns: 300 },
    );
  });

  it('lets any command be followed', async () => {
    const folder = folderWith({ 'package.json': scripts({ start: 'node a' }), 'a.js': '' });
    await fc.assert(
      fc.property(fc.array(word, { maxLength: 6 }), (words) => {
        const start = findStartCommand(folder, undefined, words.join(' '));
        expect(start === undefined || start.command.length > 0).toBe(true);
      }),
      { numRuns: 300 },
    );
  });
});
