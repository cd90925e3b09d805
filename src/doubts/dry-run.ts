const LIMITS = {
  time: 'it runs for longer than the sandbox allows',
  memory: 'it takes more memory than the sandbox allows',
  depth: 'it recurses deeper than the sandbox allows',
  size: 'it is larger than the sandbox allows',
};

export type SandboxLimit = keyof typeof LIMITS;

export const dryRunDoubts = {
  'no-code': () => 'it has no source code here',
  'python-code': () => 'it is written in Python, which `firstcall run` executes',
  'other-code': ({ command }: { command: string }) => `it starts with \`${command}\`, which is not JavaScript`,
  'entry-missing': ({ command }: { command: string }) => `the source of what \`${command}\` starts was not found`,
  'not-bundled': ({ reason }: { reason: string }) => `its code could not be bundled: ${reason}`,
  'sandbox-limit': ({ limit }: { limit: SandboxLimit }) => LIMITS[limit],
  'sandbox-failed': ({ reason }: { reason: string }) => `the sandbox could not run it: ${reason}`,
  'input-through-missing': ({ name }: { name: string }) =>
    `its input goes through ${name}, which the sandbox does not have; \`firstcall run\` uses the real one`,
  'depends-on-missing': ({ name }: { name: string }) =>
    `what it does may depend on ${name}, which the sandbox does not have`,
  'variable-needed': ({ names }: { names: string[] }) =>
    `what it does may depend on the real value of ${names.join(', ')}`,
  'only-a-server': () => 'it starts a server and waits for requests',
  'input-never-read': () => 'it was not seen to read its input',
  'never-ends': () => 'it made no request, and was still waiting when the sandbox had nothing left to do',
};
