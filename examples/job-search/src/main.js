// This Actor has faults on purpose. Its form works, and an agent's first call does not.
import { Actor } from 'apify';

await Actor.init();
const { query, location = 'New York' } = await Actor.getInput();
if (!query) throw new Error('Give a query.');

const response = await fetch(`https://jobs.example.com/search?${new URLSearchParams({ q: query, near: location })}`);
const { jobs = [] } = await response.json();
await Actor.pushData(jobs);
await Actor.exit();
