import { defineCommand } from './command.js';

export const command = defineCommand({
  options: (parser) => parser,
  run: async () => {
    throw new Error('unwritten');
  },
});
