import type { Probe } from '../src/contracts/probe.js';

/** Turns the proxy off, which the platform allows only in an optional field. `fix` sends it to show what a repair allows. */
export const noProxy: Probe = {
  name: 'no-proxy',
  calls: ({ fields, vary }) =>
    fields.filter(({ declared }) => declared.editor === 'proxy').map((field) => vary(field, { useApifyProxy: false })),
};
