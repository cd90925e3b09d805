import httpx
from apify import Actor


async def main() -> None:
    async with Actor:
        given = await Actor.get_input()
        async with httpx.AsyncClient(base_url='https://air.example.org') as client:
            for city in given['cities']:
                response = await client.get('/latest', params={'city': city, 'parameter': given['pollutant']})
                response.raise_for_status()
                await Actor.push_data({'city': city, 'readings': response.json()})
