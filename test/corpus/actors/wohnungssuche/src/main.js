import { Actor } from 'apify';
import got from 'got';

await Actor.init();
const eingabe = await Actor.getInput();
if (!eingabe.stadt) await Actor.fail('Bitte geben Sie eine Stadt an.');

const searchParams = { ort: eingabe.stadt, bis: eingabe.höchstmiete, sortierung: eingabe.sortierung };
const { treffer = [] } = await got('https://wohnen.example.com/api/suche', { searchParams }).json();
await Actor.pushData(treffer);
await Actor.exit(`${treffer.length} Wohnungen in ${eingabe.stadt} gefunden.`);
