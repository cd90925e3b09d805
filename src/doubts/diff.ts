type Side = 'old' | 'new';

export const diffDoubts = {
  'version-unread': ({ side, reason }: { side: Side; reason: string }) =>
    `the ${side} version could not be compared: ${reason}`,
  'maybe-gone': ({ unread }: { unread: string }) =>
    `it is not in the new version, but may be in ${unread}, which could not be read`,
  'no-counterpart': ({ side }: { side: Side }) => `it is published, and the ${side} version has no copy of it`,
  'no-old-call': ({ field }: { field: string }) =>
    `"${field}" has changed, and no value could be made that the old version takes; give one under "samples" in the config`,
  'too-many-changes': ({ limit }: { limit: number }) => `comparing its schemas takes more than ${limit} calls`,
  'code-not-compared': ({ side, reason }: { side: Side; reason: string }) =>
    `the code of the ${side} version could not be tried: ${reason}`,
};
