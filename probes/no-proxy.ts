import type { Probe } from '../src/core/probe.js';

/** Turns the proxy off, which the platform allows only in an optional field. `fix` sends it to show what a repair allows. */
export const noProxy: Probe = {
  name: 'no-proxy',
  summary: 'The proxy turned off',
  depths: ['schema'],
  calls: ({ fields, vary }) =>
    fields.filter(({ declared }) => declared.editor === 'proxy').map((field) => vary(field, { useApifyProxy: false })),
};
