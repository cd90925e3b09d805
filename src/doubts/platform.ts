export const platformDoubts = {
  'not-published': ({ hasToken }: { hasToken: boolean }) =>
    `Apify has no such Actor, or ${hasToken ? 'this token may not see it' : 'it is private and APIFY_TOKEN is not set'}`,
  'not-built': () => 'it is not built yet, so Apify has no default build of it',
  'no-published-match': () => "it matches no Actor, and private Actors are listed only with their owner's APIFY_TOKEN",
  'unreadable-build': ({ nestingLimit }: { nestingLimit?: number }) =>
    `the input schema of its build ${nestingLimit ? `nests deeper than the limit of ${nestingLimit} levels` : 'is not valid JSON'}`,
  'not-an-actor': () => 'it is a tool in a saved listing, and only Actors have builds',
  'api-failed': ({ cause }: { cause: string }) => cause,
};
