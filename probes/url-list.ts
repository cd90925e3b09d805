import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { EXAMPLE_URL } from '../src/synthesis/scalars.js';
import { varied } from './variations.js';

/** Apify's form and platform take a link to a file of URLs wherever they take URLs. */
export const urlList: Probe = {
  name: 'url-list',
  summary: 'A link to a list of URLs, in place of the URLs',
  priority: 30,
  depths: ['dry-run', 'run'],
  *calls({ control, fields }) {
    if (!getsFar(control)) return;
    for (const field of fields) {
      if (field.declared.editor === 'requestListSources')
        yield { ...varied(control, field, [{ requestsFromUrl: `${EXAMPLE_URL}urls.txt` }]), isMadeUp: true };
    }
  },
};
