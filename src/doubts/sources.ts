export const sourceDoubts = {};
