import axios from 'axios';

export type Carrier = 'auto' | 'post' | 'courier';

const api = axios.create({ baseURL: 'https://parcels.example.com/api', timeout: 15_000 });

export async function track(number: string, carrier: Carrier) {
  const { data } = await api.get<{ status: string }>(`/track/${encodeURIComponent(number)}`, { params: { carrier } });
  return { number, status: data.status };
}
