import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RunFacts } from '../../core/run.js';
import type { Doubt } from '../../doubts/index.js';
import { type JsonObject, mapValues } from '../../json/values.js';
import type { StartCommand } from '../../sources/start-command.js';
import { Undetermined } from '../../system/errors.js';
import { LIBRARIES } from '../libraries.js';
import type { Call, Setting, Trace } from '../protocol.js';
import { type Bundle, bundleActor } from './bundle.js';
import { factsOf, type Interpreter } from './facts.js';
import { OverLimit, ScriptError } from './machine.js';
import {
  type Attempt,
  type Attempter,
  attemptExample,
  attemptWithVariables,
  doubtOfAccident,
  doubtOfVariables,
} from './needed-variables.js';
import { dependenciesOf } from './packages.js';
import { framesFinder } from './places.js';
import { isPlainNode, PlainNode } from './plain-node.js';
import type { Repository } from './repository.js';
import { type Program, standInNames, traceOf } from './sandbox.js';
import { declaredIn, platformVariables, type Variables } from './variables.js';

/** After this many runs past a limit, an Actor's other runs are not tried. */
const MOST_OVERRUNS = 2;
/** Of all of an Actor's runs together. */
const MOST_STEPS = 1000;
/** The newest SDK whose members the stand-in lists. */
const KNOWN_SDK = { major: 3, minor: 7 };

export interface ActorCode {
  id: number;
  /** `user/actor` */
  name: string;
  folder: string;
  start: StartCommand & { source: string };
  declaredVariables: unknown;
  /** The form's own input, with a key for every field. It shows which variables the code insists on. */
  example: JsonObject;
  now: number;
}

/** One Actor's code, bundled, in a worker. */
export class Session {
  readonly #interpreter: Interpreter;
  #example?: Attempt;
  readonly #overruns: Doubt[] = [];
  readonly #traceForAnyCall = new Map<string, Trace>();
  #steps = 0;

  static async open(code: ActorCode, repository: Repository): Promise<Session> {
    const { start, now } = code;
    const entry = realpathSync.native(start.source);
    if (repository.read(entry) === undefined)
      throw new Undetermined({ code: 'entry-missing', data: { command: start.command } });
    const { versions, aliases } = dependenciesOf(repository, [dirname(entry), realpathSync.native(code.folder)]);
    const majors = mapValues(versions, ({ major }) => major);
    const variables = {
      ...declaredIn(start.env),
      ...declaredIn(code.declaredVariables),
      ...platformVariables(now, code.name),
    };
    const folder = realpathSync.native(start.folder);
    const bundle = await bundleActor({
      repository,
      entry,
      isRunAsWritten: start.entry === start.source && /^node [^ ]+$/.test(start.command),
      plainNode: isPlainNode(start, variables, repository) ? new PlainNode(repository, folder) : undefined,
      majors,
      aliases,
      standIns: await standInNames(),
    });
    const argv = [repository.virtualPath(entry), ...start.args];
    return new Session(code, repository, bundle, {
      now,
      cwd: repository.virtualPath(folder),
      argv,
      variables,
      majors,
      isSdkKnown: versions.apify?.major === KNOWN_SDK.major && versions.apify.minor <= KNOWN_SDK.minor,
    });
  }

  private constructor(
    readonly code: ActorCode,
    readonly repository: Repository,
    readonly bundle: Bundle,
    readonly setting: Setting,
  ) {
    const hasFields = Object.keys(code.example).length > 0;
    this.#interpreter = { framesIn: framesFinder(bundle, repository.root), unparsable: bundle.unparsable, hasFields };
  }

  async #trace(program: Program, call: Call): Promise<Trace> {
    if (this.#steps > MOST_STEPS) throw new OverLimit('time');
    const { trace, steps, isForAnyCall } = await traceOf(program, call);
    this.#steps += steps;
    if (isForAnyCall) this.#traceForAnyCall.set(program.key, trace);
    return trace;
  }

  async #attempt(call: Call, standIns: Variables): Promise<Attempt> {
    const { code, bundle, repository } = this;
    const setting = { ...this.setting, variables: { ...this.setting.variables, ...standIns } };
    const key = `${code.id}:${bundle.libraries}:${Object.entries(standIns).sort()}`;
    const trace = this.#traceForAnyCall.get(key) ?? (await this.#trace({ key, bundle, setting, repository }, call));
    const { wantedLibrary = '' } = trace;
    if (!Object.hasOwn(LIBRARIES, wantedLibrary) || bundle.libraries.includes(wantedLibrary))
      return { standIns, trace };
    bundle.libraries.push(wantedLibrary);
    return this.#attempt(call, standIns);
  }

  #attempter(call: Call): Attempter {
    return (standIns) => this.#attempt(call, standIns);
  }

  async #facts(call: Call): Promise<RunFacts> {
    const { linkFault } = this.bundle;
    if (linkFault) return { status: 'FAILED', exitCode: 1, thrown: linkFault, rows: [], requests: [], readsAll: true };
    this.#example ??= await attemptExample(this.#attempter({ input: this.code.example }));
    const attempter = this.#attempter(call);
    const attempt = await attemptWithVariables(attempter, this.#example.standIns);
    const facts = factsOf(attempt.trace, this.#interpreter);
    const isAccident = facts.thrown?.isDeliberate === false;
    const doubt =
      facts.doubt ??
      doubtOfVariables(attempt, this.#example) ??
      (isAccident ? await doubtOfAccident(attempter, attempt) : undefined);
    return { ...facts, doubt };
  }

  async run(call: Call): Promise<RunFacts> {
    let doubt = this.#overruns[MOST_OVERRUNS - 1];
    try {
      if (!doubt) {
        const facts = await this.#facts(call);
        if (facts.doubt?.code === 'sandbox-limit') this.#overruns.push(facts.doubt);
        return facts;
      }
    } catch (error) {
      if (error instanceof ScriptError) doubt = { code: 'sandbox-failed', data: { reason: error.message } };
      else if (error instanceof OverLimit) doubt = { code: 'sandbox-limit', data: { limit: error.limit } };
      else throw error;
      this.#overruns.push(doubt);
    }
    return { status: 'STOPPED', rows: [], doubt };
  }
}
