export const runDoubts = {};
