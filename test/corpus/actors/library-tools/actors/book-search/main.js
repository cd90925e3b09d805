import { catalogue } from '@library/catalogue';
import { Actor } from 'apify';

await Actor.init();
const { query, maxResults } = await Actor.getInput();
const books = await catalogue('search', { q: query, limit: maxResults });
await Actor.pushData(books);
await Actor.exit(`Found ${books.length} books for "${query}".`);
