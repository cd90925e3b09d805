type Side = 'old' | 'new';

export const diffDoubts = {
  'version-unread': ({ side, reason }: { side: Side; reason: string }) =>
    `the ${side} version could not be compared: ${reason}`,
  'maybe-there': ({ side, place }: { side: Side; place: string }) =>
    `it was not found in the ${side} version, where ${place} could not be read or told apart from it`,
  'no-counterpart': ({ side }: { side: Side }) =>
    `the ${side} version has no Actor of this name, and only one version is published, so it may be kept elsewhere`,
  'no-old-call': ({ field }: { field?: string }) =>
    `${field === undefined ? 'its schema' : `"${field}"`} has changed, and no value could be made that the old version takes; give one under "samples" in the config`,
  'too-many-changes': ({ limit }: { limit: number }) => `comparing its schemas takes more than ${limit} calls`,
  'code-not-compared': ({ side, reason }: { side: Side; reason: string }) =>
    `the code of the ${side} version could not be tried: ${reason}`,
};
