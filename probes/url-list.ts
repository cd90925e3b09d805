import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { own } from '../src/json/values.js';
import { EXAMPLE_URL } from '../src/synthesis/scalars.js';
import { alone } from './alone.js';
import { varied } from './variations.js';

/** Apify's form and platform take a link to a file of URLs wherever they take URLs. */
export const urlList: Probe = {
  name: 'url-list',
  summary: 'A link to a list of URLs, in place of the URLs',
  priority: 30,
  depths: ['dry-run', 'run'],
  *calls({ control, fields, made }) {
    for (const field of fields.filter(({ declared }) => declared.editor === 'requestListSources')) {
      const call = [control, ...made(alone)].filter(getsFar).find((one) => own(one.arguments, field.listedName));
      if (call) yield { ...varied(call, field, [{ requestsFromUrl: `${EXAMPLE_URL}urls.txt` }]), isMadeUp: true };
    }
  },
};
