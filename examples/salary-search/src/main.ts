// The figures are made up, so that the Actor runs with no network.
import { Actor } from 'apify';

const MARKETS = {
  GB: { currency: 'GBP', level: 1 },
  US: { currency: 'USD', level: 1.7 },
  DE: { currency: 'EUR', level: 1.3 },
};

const MEDIANS = new Map([
  ['accountant', 42_000],
  ['data analyst', 39_000],
  ['electrician', 37_000],
  ['nurse', 36_000],
  ['product manager', 64_000],
  ['software engineer', 58_000],
  ['teacher', 38_000],
]);

interface Input {
  mode: 'salaryBenchmarks' | 'jobs';
  roles: string;
  country: keyof typeof MARKETS;
  includeRoleDetails: boolean;
  maxItems: number;
}

await Actor.init();
const { mode, roles, country, includeRoleDetails, maxItems } = await Actor.getInputOrThrow<Input>();
const { currency, level } = MARKETS[country];

const asked = roles.split('\n').map((line) => line.trim().toLowerCase());
const rows = asked.flatMap((title) => {
  const median = MEDIANS.get(title);
  if (median === undefined) return [];
  const role = { roleId: title.replaceAll(' ', '-'), title, country };
  const pay = { salaryMedian: Math.round(median * level), salaryCurrency: currency, salaryPeriod: 'year' };
  const details = includeRoleDetails ? { summary: `Full-time ${title} roles in ${country}.` } : {};
  return mode === 'jobs'
    ? { recordType: 'job', ...role, employer: 'Northwind Traders', ...details }
    : { recordType: 'salaryBenchmark', ...role, ...pay, ...details };
});

await Actor.pushData(rows.slice(0, maxItems));
await Actor.exit(rows.length > 0 ? undefined : `No role matched. Try one of: ${[...MEDIANS.keys()].join(', ')}.`);
