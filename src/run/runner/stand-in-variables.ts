import type { RunFacts, SourceFile } from '../../core/run.js';
import type { Doubt } from '../../doubts/index.js';
import { isObject, type JsonObject } from '../../json/values.js';
import { namingOf } from '../../secrets/names.js';
import { clip } from '../../text/words.js';
import { RESERVED, type Variables } from './environment.js';
import { asStopped } from './facts.js';

const MARK = 'firstcall';
/** Code may insist on its variables one by one. */
const MOST_RERUNS = 6;
const READ_BY_NAME = /(?:\benv(?:iron)?(?:\??\.get\(|\??\.|\[)|getenv\()\s*['"`]?([A-Z][A-Z\d_]{2,})\b/g;
const READ_BY_PATTERN = /\{([^{}]*)\}\s*=\s*process\.env\b/g;
const ADDRESS = /(^|_)(URL|URI|ENDPOINT|DSN|WEBHOOK)$/;
const SET_UP = /\b(env\w*|credentials?|key|token|config\w*)\b/i;
const COMPLAINT = /\b(missing|required|not set|must|no|not found|not defined|undefined|set)\b|KeyError/i;

const standInFor = (name: string) =>
  ADDRESS.test(name)
    ? `https://${MARK}.invalid`
    : /(^|_)PORT$/.test(name)
      ? '8080'
      : `${MARK}-stand-in-0000000000000000`;

const namesRead = ({ text }: SourceFile) => [
  ...Array.from(text.matchAll(READ_BY_NAME), ([, name = '']) => name),
  ...[...text.matchAll(READ_BY_PATTERN)].flatMap(([, names = '']) => names.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []),
];

const cameToNothing = ({ status, rows }: RunFacts) =>
  status === 'FAILED' || (status === 'SUCCEEDED' && rows.length === 0);

const isAccident = ({ thrown }: RunFacts) => thrown !== undefined && !thrown.isDeliberate;

const complaintsIn = ({ log = '' }: RunFacts) =>
  log
    .split('\\n')
    .filter((line) => COMPLAINT.test(line) && !/^\\s+at /.test(line))
    .slice(-5)
    .join('\\n');

/** What a run gave as the reason for its end. The log counts only where there is nothing else. */
function reasonOf(facts: RunFacts): string {
  const { thrown, statusMessage, crawl } = facts;
  const own = [thrown && `${thrown.name}: ${thrown.message}`, !crawl && statusMessage];
  return own.filter(Boolean).join('\\n') || complaintsIn(facts);
}

const lineNaming = (text: string, word: string) =>
  clip(text.split('\n').find((line) => line.includes(word)) ?? '', 400).trim();

const plainName = (name: string) => name.replace(/[^a-z\d]/gi, '').toLowerCase();

/**
 * An Actor's variables are set in Apify Console, where firstcall cannot see them. So a run that comes to nothing for
 * want of one is made again with a stand-in, which the later runs get from the start.
 */
export class StandInVariables {
  private readonly kept: Variables = {};
  private readonly read: Set<string>;
  private readonly fields: Set<string>;
  /** Those that actor.json takes from Apify's secrets, which the platform certainly sets. */
  private readonly stored: string[];

  constructor(
    sources: readonly SourceFile[],
    private readonly given: Variables,
    { environmentVariables: declared }: JsonObject = {},
    fieldNames: readonly string[] = [],
  ) {
    const entries = Object.entries(isObject(declared) ? declared : {});
    this.stored = entries.flatMap(([name, value]) => (String(value).startsWith('@') ? [name] : []));
    this.read = new Set(sources.flatMap(namesRead));
    this.fields = new Set(fieldNames.map(plainName));
  }

  private unset(names: Iterable<string>, standIns: Variables): string[] {
    return [...new Set(names)].filter((name) => !(name in this.given || name in standIns || RESERVED.test(name)));
  }

  /** The unset variables that a text names. One that only stands for an input field is the input's matter. */
  private named(text: string, standIns: Variables): string[] {
    const words = text.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? [];
    const isVariable = (name: string) =>
      namingOf(name)
        ? this.read.has(name) || name.includes('_')
        : this.read.has(name) && !this.fields.has(plainName(name));
    return this.unset(words.filter(isVariable), standIns);
  }

  /** A client may refuse an unset variable without knowing its name, and code may quietly skip its work without one. */
  private likely(facts: RunFacts, standIns: Variables): string[] {
    const isAboutSetUp = facts.status === 'SUCCEEDED' || isAccident(facts) || SET_UP.test(reasonOf(facts));
    const isWanted = (name: string) => namingOf(name) || (ADDRESS.test(name) && !this.fields.has(plainName(name)));
    return isAboutSetUp ? this.unset([...this.stored, ...[...this.read].filter(isWanted)], standIns) : [];
  }

  /** For a run that reaches the real network, where a stand-in must not be sent. */
  doubtWithout(facts: RunFacts): Doubt | undefined {
    const [name] = facts.status === 'FAILED' ? this.named(reasonOf(facts), {}) : [];
    return name ? { code: 'variable-not-set', data: { name, line: lineNaming(reasonOf(facts), name) } } : undefined;
  }

  async run(runWith: (standIns: Variables) => Promise<RunFacts>): Promise<RunFacts> {
    const withValues = (names: string[]) => Object.fromEntries(names.map((name) => [name, standInFor(name)]));
    let standIns = { ...this.kept };
    let facts = await runWith(standIns);
    for (let reruns = 0; reruns < MOST_RERUNS && cameToNothing(facts); reruns++) {
      const named = this.named(`${reasonOf(facts)}\n${complaintsIn(facts)}`, standIns);
      const wanted = named.length > 0 || facts.requests?.length ? named : this.likely(facts, standIns);
      if (wanted.length === 0) break;
      const more = { ...standIns, ...withValues(wanted) };
      const next = await runWith(more);
      const reason = reasonOf(next);
      const isUnchanged = cameToNothing(next) && !next.requests?.length && reason === reasonOf(facts);
      if (isUnchanged && !wanted.some((name) => reason.includes(name))) break;
      [standIns, facts] = [more, next];
    }
    const doubt = cameToNothing(facts) ? this.doubtWith(facts, Object.keys(standIns)) : undefined;
    if (doubt) return facts.requests?.length ? asStopped(facts) : { ...facts, doubt: facts.doubt ?? doubt };
    if (!cameToNothing(facts) || facts.requests?.length) Object.assign(this.kept, standIns);
    return facts;
  }

  /** Whether the stand-ins themselves may be why a run came to nothing. */
  private doubtWith(facts: RunFacts, names: string[]): Doubt | undefined {
    const reason = reasonOf(facts);
    const isUnproven = !facts.requests?.length && names.some((name) => !(name in this.kept));
    const blamed = [...names, MARK].find((word) => reason.includes(word));
    if (names.length === 0 || !(blamed || (isUnproven && isAccident(facts)))) return undefined;
    return { code: 'variable-stood-in', data: { names, line: lineNaming(reason, blamed ?? '') } };
  }
}
