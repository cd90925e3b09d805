import { clip, listOf } from '../text/words.js';

/** The line of a run's output that says why. */
export interface Quoting {
  line: string;
}

export interface Missing extends Quoting {
  name: string;
}

const saying = (line: string) => ` (it says: ${clip(line, 240)})`;
const USE_NETWORK = 'use --network live, or record and then replay';
const SET_VARIABLE = 'set it with --env, or as "env" in the config';

export const runDoubts = {
  'code-not-here': () => 'its code is not on this machine; name the folder that holds .actor',
  'no-command': () => 'it has no start script, main file or Dockerfile command to run; name its command with --command',
  'cannot-copy': ({ path, cause }: { path: string; cause: string }) => `${path} cannot be copied for a run: ${cause}`,
  'cannot-start': ({ cause }: { cause: string }) => `its command cannot be started: ${cause}`,
  'cannot-cut-off': ({ what }: { what: string }) =>
    `it was not run, because the network cannot be cut off from ${what} on this machine, which lacks \`unshare -rmn\`; --network live runs it with the network on`,
  'cannot-record': ({ what }: { what: string }) =>
    `it was not run, because a recording cannot see the traffic of ${what}; --network live runs it with the network on`,
  'no-recording': ({ file }: { file: string }) => `there is no ${file}; make it with --network record`,

  'package-not-installed': ({ name, line }: Missing) =>
    `its dependency "${name}" is not installed; list it in package.json and run \`npm install\` in its folder${saying(line)}`,
  'python-package-not-installed': ({ name, line }: Missing) =>
    `its dependency "${name}" is not installed; install its requirements into .venv${saying(line)}`,
  'package-not-built': ({ line }: Quoting) =>
    `a dependency's native part is not built for this machine; run \`npm rebuild\` in its folder${saying(line)}`,
  'packages-clash': ({ line }: Quoting) =>
    `its installed packages do not fit together; run \`npm dedupe\` in its folder${saying(line)}`,
  'package-stood-in': ({ name, member }: { name: string; member?: string }) =>
    `a stand-in for "${name}", which is not installed, may have steered the code${member ? `, since it does not do what ${clip(member, 120)} does` : ''}; install its requirements into .venv`,
  'unlike-the-image': ({ what }: { what: string }) => `its failure may come of running without ${what}`,
  'program-not-installed': ({ name, line }: Missing) =>
    `"${name}" is not installed; install it, or name another command with --command${saying(line)}`,
  'file-not-built': ({ line }: Quoting) => `a file that it loads does not exist; build the Actor first${saying(line)}`,
  'not-compiled': ({ line }: Quoting) =>
    `its source needs its own build; build it, and name its command with --command${saying(line)}`,
  'no-browser': ({ line }: Quoting) =>
    `it finds no browser; install one, and pass its place on, as with --env PLAYWRIGHT_BROWSERS_PATH${saying(line)}`,
  'other-node': ({ version, line }: Quoting & { version: string }) =>
    `it may need another Node than ${version}${saying(line)}`,
  'variable-not-set': ({ name, line }: Missing) => `it needs the variable ${name}; ${SET_VARIABLE}${saying(line)}`,
  'variable-stood-in': ({ names, line }: Quoting & { names: string[] }) =>
    `it does not take a stand-in for ${listOf(names)}; ${SET_VARIABLE}${saying(line)}`,

  'no-actor-to-serve': () => 'it is no Actor',
  'unfit-to-serve': () => 'Apify would not build it or list it; see `firstcall check`',
  'name-already-served': () => 'another Actor has that name',

  'only-serves': () => 'it starts a server and waits, as a Standby Actor does; check that with `firstcall live`',
  'output-cap': ({ cap }: { cap: string }) => `it was stopped at the cap of ${cap}`,
  'write-refused': ({ what }: { what: string }) =>
    `it was kept from writing to a real file that its copy only links to (${clip(what, 240)})`,
  'no-apify-api': ({ request }: { request: string }) =>
    `it calls the Apify API (${request}), which a local run does not have`,
  'not-in-recording': ({ requests }: { requests: string[] }) =>
    `the recording has no answer to ${listOf(
      requests.map((request) => clip(request, 200)),
      3,
    )}; make it again with --network record`,
  'unseen-traffic': () => 'it makes a connection that firstcall cannot read, so it was cut off; use --network live',
  'needs-network': ({ hosts }: { hosts: string[] }) =>
    `it needs the network (${listOf(hosts, 3)}), which is off; ${USE_NETWORK}`,
};
