export const platformDoubts = {};
