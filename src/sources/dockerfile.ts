import { posix } from 'node:path';
import { jsonIn, own } from '../json/values.js';
import { type Variables, wordsOf } from './shell-command.js';

/** A path of the build context, and the absolute path that it has in the image. */
export interface Copy {
  from: string;
  to: string;
}

/** What a Dockerfile's last stage comes to. */
export interface Image {
  /** The image that it starts from, such as `apify/actor-python:3.13`. */
  base: string;
  /** ENTRYPOINT and then CMD. Empty if the base image's own command is not known. */
  command: string[];
  workdir: string;
  env: Variables;
  /** In the order they were made, those that came through an earlier stage included. */
  copies: Copy[];
  /** The RUN lines of every stage. */
  runs: string[];
}

interface Stage extends Omit<Image, 'command' | 'runs'> {
  args: Variables;
  entrypoint: string[];
  cmd: string[];
  /** ENTRYPOINT clears a CMD that was inherited, and keeps one of its own stage. */
  hasOwnCmd: boolean;
  /** An ENTRYPOINT in shell form is given no CMD. */
  ignoresCmd: boolean;
}

const MAX_COPIES = 200;
const HEREDOC = /(?<!<)<<-?["']?([a-z_]\w*)/i;

function baseStage(image: string): Stage {
  const [, language, variant] = /(?:^|\/)apify\/actor-(node|python)(-)?/.exec(image) ?? [];
  return {
    base: image,
    cmd: language === 'node' ? ['npm', 'start'] : language === 'python' ? ['python', '-m', 'src'] : [],
    workdir: !language ? '/' : language === 'node' && variant ? '/home/myuser' : '/usr/src/app',
    env: {},
    args: {},
    copies: [],
    entrypoint: [],
    hasOwnCmd: false,
    ignoresCmd: false,
  };
}

/** Each instruction's keyword in capitals, and the rest of it on one line. */
function* instructionsOf(text: string): Generator<[keyword: string, rest: string]> {
  const lines = text.split(/\r\n?|\n/);
  const continuation = lines.slice(0, 3).some((line) => /^#\s*escape\s*=\s*`/i.test(line)) ? '`' : '\\';
  let joined = '';
  let heredocEnd: string | undefined;
  for (const [index, raw] of lines.entries()) {
    const line = raw.trimEnd();
    if (heredocEnd !== undefined) {
      if (line.trim() === heredocEnd) heredocEnd = undefined;
      continue;
    }
    const isSkipped = line === '' || line.trimStart().startsWith('#');
    const continues = isSkipped || line.endsWith(continuation);
    if (!isSkipped) joined += continues ? line.slice(0, -1) : line;
    if (continues && index < lines.length - 1) continue;
    const [, word = '', rest = ''] = /^(\S+)\s*(.*)$/s.exec(joined.trim()) ?? [];
    const keyword = word.toUpperCase();
    joined = '';
    if (['RUN', 'COPY', 'ADD'].includes(keyword)) heredocEnd = HEREDOC.exec(rest)?.[1];
    yield [keyword, rest];
  }
}

function execForm(rest: string): string[] | undefined {
  const list = rest.startsWith('[') ? jsonIn(rest) : undefined;
  return Array.isArray(list) && list.every((word) => typeof word === 'string') ? list : undefined;
}

const commandIn = (rest: string) => execForm(rest)?.filter(Boolean) ?? ['sh', '-c', rest];

const pairsIn = (words: string[]) =>
  words.map((word): [string, string | undefined] => {
    const at = word.indexOf('=');
    return at < 0 ? [word, undefined] : [word.slice(0, at), word.slice(at + 1)];
  });

/** Where a path of an image came from in the build context, the latest copy first. */
export function originsOf(copies: readonly Copy[], path: string): string[] {
  return copies
    .flatMap(({ from, to }) => {
      const inside = posix.relative(to, path);
      return inside.startsWith('..') ? [] : [posix.join(from, inside)];
    })
    .reverse();
}

function copy(stage: Stage, words: string[], stages: Map<string, Stage>): void {
  const earlier = words.find((word) => word.startsWith('--from='))?.slice('--from='.length);
  const paths = words.filter((word) => !word.startsWith('--'));
  const to = posix.resolve(stage.workdir, paths.pop() ?? '.');
  const earlierCopies = stages.get(earlier?.toLowerCase() ?? '')?.copies ?? [];
  const origins = paths.flatMap((path) =>
    earlier === undefined ? [posix.join('.', path)] : originsOf(earlierCopies, posix.resolve('/', path)).reverse(),
  );
  stage.copies = [...stage.copies, ...origins.map((from) => ({ from, to }))].slice(-MAX_COPIES);
}

/** Reads a Dockerfile as far as it decides what is started. Any text gives an answer. */
export function parseDockerfile(text: string, buildArguments: Variables = {}): Image {
  const stages = new Map<string, Stage>();
  const preamble = baseStage('');
  let stage = preamble;
  let stageCount = 0;
  const runs: string[] = [];
  for (const [keyword, rest] of instructionsOf(text)) {
    const words = (variables = { ...stage.args, ...stage.env }) => wordsOf(rest, variables);
    switch (keyword) {
      case 'FROM': {
        const [image = '', , name] = words(preamble.args).filter((word) => !word.startsWith('--'));
        stage = { ...(stages.get(image.toLowerCase()) ?? baseStage(image)), hasOwnCmd: false };
        stages.set(String(stageCount++), stage);
        if (name) stages.set(name.toLowerCase(), stage);
        break;
      }
      case 'ARG':
        for (const [name, value] of pairsIn(words()))
          stage.args = { ...stage.args, [name]: own(buildArguments, name) ?? value ?? own(preamble.args, name) ?? '' };
        break;
      case 'ENV': {
        const [first = '', ...others] = words();
        const pairs = first.includes('=') ? pairsIn([first, ...others]) : [[first, others.join(' ')]];
        stage.env = {
          ...stage.env,
          ...Object.fromEntries(pairs.filter(([name, value]) => name && value !== undefined)),
        };
        break;
      }
      case 'WORKDIR':
        stage.workdir = posix.resolve(stage.workdir, words().join(' '));
        break;
      case 'ADD':
      case 'COPY':
        copy(stage, execForm(rest) ?? words(), stages);
        break;
      case 'RUN':
        runs.push(rest);
        break;
      case 'CMD':
        stage.cmd = commandIn(rest);
        stage.hasOwnCmd = true;
        break;
      case 'ENTRYPOINT':
        stage.entrypoint = commandIn(rest);
        stage.ignoresCmd = !execForm(rest);
        if (!stage.hasOwnCmd) stage.cmd = [];
        break;
    }
  }
  const { base, entrypoint, cmd, ignoresCmd, workdir, env, copies } = stage;
  return { base, command: ignoresCmd ? entrypoint : [...entrypoint, ...cmd], workdir, env, copies, runs };
}
