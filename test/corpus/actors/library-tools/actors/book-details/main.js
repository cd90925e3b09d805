import { catalogue, plainIsbn } from '@library/catalogue';
import { Actor } from 'apify';

await Actor.init();
const { isbn } = await Actor.getInput();
const editions = await catalogue('editions', { isbn: plainIsbn(isbn) });
await Actor.pushData(editions);
await Actor.exit(`Found ${editions.length} editions.`);
