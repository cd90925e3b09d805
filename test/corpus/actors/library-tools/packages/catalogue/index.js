export async function catalogue(path, params) {
  const response = await fetch(`https://catalogue.example.org/${path}?${new URLSearchParams(params)}`);
  if (!response.ok) throw new Error(`The catalogue answered ${response.status}.`);
  return (await response.json()).docs ?? [];
}

export const plainIsbn = (isbn) => isbn.replaceAll('-', '');
