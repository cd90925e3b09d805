import { clip, listOf } from '../text/words.js';

const said = (words: string) => clip(words.trim().replace(/\s+/g, ' ').replace(/\.$/, ''), 500);

export const liveDoubts = {
  interrupted: () => 'firstcall was interrupted',
  'no-connection': ({ cause }: { cause: string }) => said(cause),
  'listing-cut-short': ({ cause }: { cause: string }) => said(cause),
  'plan-halted': ({ cause }: { cause: string }) => said(cause),
  'server-silent': ({ calls }: { calls: number }) => `${calls} calls in a row got no answer`,
  'refusal-missed': ({ cause }: { cause?: string }) =>
    `a call that should have been refused ${cause === undefined ? 'was accepted, and the answer names no run' : `ended otherwise: ${said(cause)}`}. See Apify Console for a run`,
  'unexpected-run': ({ runId, isAborted }: { runId: string; isAborted: boolean }) =>
    `a call that should have been refused started run ${runId}. It ${isAborted ? 'was aborted at once' : 'could not be aborted'}`,
  'run-unknown': ({ cause = 'the answer names no run' }: { cause?: string }) =>
    `${said(cause)}. A run may have started, within its limits: see Apify Console`,
  'validation-failed': ({ cause }: { cause: string }) => `validate-input failed: ${said(cause)}`,
  'none-read-only': ({ isAnyNameable }: { isAnyNameable: boolean }) =>
    `no call was made, since no tool is marked read-only; add --tool NAME (\`tools\` in the library) for each tool that may be called${isAnyNameable ? ", or --tool '*' for all that are not marked destructive" : ''}`,
  'setup-fails': ({ tool, cause }: { tool: string; cause: string }) =>
    `the set-up call to "${tool}" went wrong: ${said(cause)}`,
  'needs-setup': ({ tool }: { tool: string }) =>
    `it needs "${tool}" first, as its listing says; add that call under "setup" in the config`,
  'not-captured': ({ names }: { names: string[] }) =>
    `its config uses ${listOf(names.map((name) => `{{${name}}}`))}, which no call captured; the tool that captures it must be read-only, named with --tool, or under "setup"`,
  'state-changed': ({ words }: { words: string }) =>
    `it failed, and so did a call that had worked before, so earlier calls may be the cause: ${said(words)}`,
};
