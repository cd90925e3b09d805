import { exampleItem } from '../src/apify/listed-field.js';
import type { Probe } from '../src/contracts/probe.js';

/** Values that the author's schema allows and the listing leaves no room for. */
export const unlistedValue: Probe = {
  name: 'unlisted-value',
  *calls({ actor, fields, vary }) {
    for (const field of actor ? fields : []) {
      const { declared, listed } = field;
      if (declared.enum?.includes('')) yield vary(field, '', 'blank-choice');
      if (declared.items?.enum?.includes('')) yield vary(field, [''], 'blank-choice');
      if (declared.editor === 'proxy')
        yield vary(field, { useApifyProxy: true, apifyProxyGroups: ['GOOGLE_SERP'] }, 'proxy-group');
      const isBlindGuess = declared.editor === 'json' && !declared.items?.type && exampleItem(declared) === undefined;
      if (isBlindGuess && listed.items?.type === 'object') yield vary(field, ['example'], 'text-items');
    }
  },
};
