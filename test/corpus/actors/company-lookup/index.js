const { Actor } = require('apify');
const axios = require('axios');

Actor.main(async () => {
  const { domains, apiKey } = await Actor.getInput();
  const headers = apiKey ? { Authorization: `Bearer ${apiKey}` } : {};

  for (const domain of domains) {
    await Actor.charge({ eventName: 'company' });
    try {
      const { data } = await axios.get('https://register.example.com/companies', { params: { domain }, headers });
      await Actor.pushData({ domain, ...data });
    } catch (error) {
      await Actor.pushData({ error: error.message });
    }
  }
});
