import { Actor } from 'apify';

await Actor.init();
const { text, ignoreCase } = await Actor.getInput();
const words = (ignoreCase ? text.toLowerCase() : text).match(/[\p{L}']+/gu) ?? [];
await Actor.pushData({
  words: words.length,
  distinctWords: new Set(words).size,
  sentences: text.split(/[.!?]+/).filter((part) => part.trim()).length,
});
await Actor.exit();
