/** Each is far above anything real. docs/limits.md lists them. */
export const LIMITS = {
  schemaFileBytes: 8 * 2 ** 20,
  reportFileBytes: 500 * 2 ** 20,
  looseFileBytes: 2 ** 20,
  nesting: 64,
  fields: 2000,
  replyBytes: 16 * 2 ** 20,
  pages: 1000,
  requestBytes: 4 * 2 ** 20,
  sessions: 1000,
} as const;

export const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;
