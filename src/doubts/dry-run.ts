export const dryRunDoubts = {};
