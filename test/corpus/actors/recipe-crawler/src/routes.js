import { createCheerioRouter } from 'crawlee';

export const router = createCheerioRouter();

router.addDefaultHandler(({ enqueueLinks }) => enqueueLinks({ selector: 'a.recipe', label: 'RECIPE' }));

router.addHandler('RECIPE', ({ request, $, pushData }) => pushData({ url: request.url, name: $('h1').text().trim() }));
