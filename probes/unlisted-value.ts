import { exampleItem } from '../src/apify/listed-field.js';
import type { Probe } from '../src/core/probe.js';

/** Where the author's words speak of objects, the server's guess is right. */
const TAKES_OBJECTS = /\bobjects?\b|cookies|\{/i;

/** Values that the author's schema allows and the listing leaves no room for. */
export const unlistedValue: Probe = {
  name: 'unlisted-value',
  summary: 'A value that the listing does not offer',
  depths: ['schema'],
  *calls({ actor, fields, vary }) {
    for (const field of actor ? fields : []) {
      const { declared, listed } = field;
      if (declared.enum?.includes('')) yield vary(field, '', 'blank-choice');
      if (declared.items?.enum?.includes('')) yield vary(field, [''], 'blank-choice');
      if (declared.editor === 'proxy')
        yield vary(field, { useApifyProxy: true, apifyProxyGroups: ['GOOGLE_SERP'] }, 'proxy-group');
      const isBlindGuess = declared.editor === 'json' && !declared.items?.type && exampleItem(declared) === undefined;
      if (!isBlindGuess || listed.items?.type !== 'object') continue;
      // The server does not read `example`.
      if (Array.isArray(declared.example) && declared.example.length > 0)
        yield vary(field, declared.example, 'other-items');
      else if (!TAKES_OBJECTS.test(`${field.name} ${declared.description}`))
        yield vary(field, ['example'], 'other-items');
    }
  },
};
