import { Actor } from 'apify';

interface Input {
  companies: string[];
  minScore: number;
}

/** A made-up score from 30 to 89, so that the Actor runs with no network. */
const scoreOf = (company: string) => 30 + ((company.length * 37) % 60);

await Actor.init();
const { companies, minScore } = await Actor.getInputOrThrow<Input>();
const names = companies.map((company) => company.trim()).filter(Boolean);
if (names.length === 0) await Actor.fail('"companies" needs at least one name.');

const leads = names.map((company) => ({ company, score: scoreOf(company) })).filter(({ score }) => score >= minScore);
await Actor.pushData(leads);

// The fault that firstcall finds: when minScore leaves no lead, nothing says so. To mend it, end with
// await Actor.exit(leads.length > 0 ? undefined : `No lead scored ${minScore} or more.`);
await Actor.exit();
