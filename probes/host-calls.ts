import { isDeepStrictEqual } from 'node:util';
import type { Probe } from '../src/core/probe.js';
import { chosenHosts, HOSTS } from '../src/hosts/profiles.js';

/** The base call as it arrives from each chosen host that changes it. */
export const hostCalls: Probe = {
  name: 'host',
  summary: 'A good call, as an agent host reshapes it',
  priority: 45,
  depths: ['schema', 'live'],
  *calls({ hosts, tool, base }) {
    const { arguments: meant = {}, undetermined } = base;
    for (const host of chosenHosts(hosts)) {
      for (const habit of HOSTS[host].habits ?? []) {
        const args = habit.shape(meant, tool.inputSchema);
        if (!isDeepStrictEqual(args, meant)) yield { variant: `${host}:${habit.name}`, arguments: args, undetermined };
      }
    }
  },
};
