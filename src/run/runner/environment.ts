import { delimiter } from 'node:path';
import { isObject, type JsonObject } from '../../json/values.js';
import { ownTokens } from '../../secrets/find.js';
import { bundledFile } from '../../system/bundled-file.js';
import { UserError } from '../../system/errors.js';
import { variablesFrom } from '../../system/variables.js';
import { PROXY_PASSWORD, PROXY_STATUS_PATH } from '../network/traffic.js';
import { type HookSettings, SETTINGS_VARIABLE } from '../preload/protocol.js';
import type { Launch } from './launch.js';
import type { Workspace } from './workspace.js';

export type Variables = Record<string, string>;

const INHERITED =
  /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|VIRTUAL_ENV|NODE_PATH|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|SYSTEMROOT|WINDIR|COMSPEC|PATHEXT)$/i;
/** These would send a run's storage or status to the platform, or hide them from us. */
export const RESERVED =
  /^(APIFY_(IS_AT_HOME|API_\w*URL|PROXY_\w+|LOG_\w+|\w*STORAGE_DIR)|CRAWLEE_(STORAGE_DIR|LOG_LEVEL)|(APIFY_)?ACTOR_RUN_ID|(ACTOR|APIFY)_INPUT_KEY)$/i;

const isApifyCredential = (name: string, value: string) =>
  /APIFY\w*(TOKEN|PASSWORD|KEY)/i.test(name) ||
  /\bapify_(api|proxy|ui)_\w/.test(value) ||
  ownTokens().some((secret) => value.includes(secret));

/** The variables that `--env` names, each as NAME or NAME=value. */
export function namedVariables(given: readonly string[]): Variables {
  const variables = variablesFrom(given);
  refuseUnsafe(variables);
  return variables;
}

/** `origin` says where the user named them. */
export function refuseUnsafe(variables: Variables, origin = '--env'): void {
  for (const [name, value] of Object.entries(variables)) {
    if (isApifyCredential(name, value))
      throw new UserError(`${origin} ${name}: no Apify credential is given to a local run.`);
    if (RESERVED.test(name))
      throw new UserError(`${origin} ${name}: a local run depends on firstcall's own setting of it.`);
  }
}

/** These hold paths in the image, which mean nothing here. */
const OF_THE_IMAGE = /PATH$|^(HOME|TMPDIR|VIRTUAL_ENV)$|_DIR$/;

/** Those of the Dockerfile and of actor.json. One that starts with @ stands for a secret that only Apify has. */
export function declaredVariables({ start }: Launch, { environmentVariables: declared }: JsonObject = {}): Variables {
  const ofImage = Object.entries(start.env).filter(
    ([name, value]) => !(OF_THE_IMAGE.test(name) && value.includes('/')),
  );
  const usable = [...ofImage, ...Object.entries(isObject(declared) ? declared : {})].filter(
    ([name, value]) =>
      typeof value === 'string' && !value.startsWith('@') && !RESERVED.test(name) && !isApifyCredential(name, value),
  );
  return Object.fromEntries(usable) as Variables;
}

interface Setting {
  launch: Launch;
  workspace: Workspace;
  hook: HookSettings;
  variables: Variables;
}

/** All that a run's process finds in its environment. */
export function environmentFor({ launch, workspace, hook, variables }: Setting): Variables {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const given: Variables = {
    ...Object.fromEntries(inherited.map(([name, value = '']) => [name.toUpperCase(), value])),
    ...variables,
  };
  const address = `http://127.0.0.1:${hook.gatewayPort}`;
  const all = (names: string[], value: string) => Object.fromEntries(names.map((name) => [name, value]));
  return {
    ...given,
    PATH: [...launch.programFolders, given.PATH].join(delimiter),
    ...all(['HOME', 'USERPROFILE', 'TMPDIR', 'TEMP', 'TMP'], workspace.home),
    ...all(['CRAWLEE_STORAGE_DIR', 'APIFY_LOCAL_STORAGE_DIR'], workspace.storage),
    ...all(['ACTOR_TEST_PAY_PER_EVENT', 'ACTOR_USE_CHARGING_LOG_DATASET'], 'true'),
    ...all(['APIFY_API_BASE_URL', 'APIFY_API_PUBLIC_BASE_URL'], address),
    APIFY_PROXY_HOSTNAME: '127.0.0.1',
    APIFY_PROXY_PORT: String(hook.gatewayPort),
    APIFY_PROXY_PASSWORD: PROXY_PASSWORD,
    APIFY_PROXY_STATUS_URL: address + PROXY_STATUS_PATH,
    // For the programs that an Actor starts, which the preload is not in.
    ...(!hook.isLive && {
      ...all(['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'], address),
      ...all(['NO_PROXY', 'no_proxy'], ''),
    }),
    // As on the platform. Chrome's sandbox does not start in a user namespace.
    APIFY_DISABLE_BROWSER_SANDBOX: '1',
    ...all(['PYTHONDONTWRITEBYTECODE', 'PYTHONUNBUFFERED'], '1'),
    npm_config_update_notifier: 'false',
    NODE_OPTIONS: `--require ${JSON.stringify(bundledFile('preload.cjs'))} ${given.NODE_OPTIONS ?? ''}`,
    [SETTINGS_VARIABLE]: JSON.stringify(hook),
  };
}
