import asyncio

import requests
from apify import Actor


async def main():
    async with Actor:
        given = await Actor.get_input() or {}
        params = {'q': given['keywords'], 'rows': given['limit']}
        response = requests.get('https://patents.example.org/search', params=params, timeout=30)
        await Actor.push_data(response.json().get('patents', []))


if __name__ == '__main__':
    asyncio.run(main())
