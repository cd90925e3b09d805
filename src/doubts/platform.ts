export const platformDoubts = {
  'not-published': ({ hasToken }: { hasToken: boolean }) =>
    `Apify has no such Actor, or ${hasToken ? 'this token may not see it' : 'it is private and APIFY_TOKEN is not set'}`,
  'not-built': () => 'it is not built yet, so Apify has no default build of it',
  'no-published-match': () => "it matches no Actor, and private Actors are listed only with their owner's APIFY_TOKEN",
  'unreadable-build': ({ nestingLimit }: { nestingLimit?: number }) =>
    `the input schema of its build ${nestingLimit ? `nests deeper than the limit of ${nestingLimit} levels` : 'is not valid JSON'}`,
  'not-an-actor': () => 'it is a tool in a saved listing, and only Actors have builds',
  'listing-drifted': () =>
    'the server does not list the default build, so a call that should be refused could start an uncapped run. The server keeps an old schema for 30 minutes after a release, so try again later',
  'standby-not-listed': () =>
    'it is an MCP server on Standby, and listing it starts a billed run with no cap. To check its own tools all the same, give its Standby address to `firstcall live --url`',
  'no-paid-run': ({ minimumUsd }: { minimumUsd: number }) =>
    `--max-usd and --max-calls leave it no run${minimumUsd > 0 ? `, and a run of it needs at least $${minimumUsd}` : ''}`,
  'api-failed': ({ cause }: { cause: string }) => cause,
};
