const Apify = require('apify');

const { log } = Apify.utils;

Apify.main(async () => {
    const input = await Apify.getInput();
    log.info(`Reading ${input.startUrls.length} boards`);

    const crawler = new Apify.CheerioCrawler({
        requestList: await Apify.openRequestList('boards', input.startUrls),
        proxyConfiguration: await Apify.createProxyConfiguration(input.proxyConfig),
        maxRequestsPerCrawl: input.maxPages,
        handlePageFunction: async ({ request, $ }) => {
            const threads = $('li.thread a').map((_, link) => ({ board: request.url, title: $(link).text() })).get();
            await Apify.pushData(threads);
        },
    });
    await crawler.run();
});
