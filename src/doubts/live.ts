export const liveDoubts = {};
