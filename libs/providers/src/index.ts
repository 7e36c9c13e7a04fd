export { ProviderClient } from './client.ts';
export type { Endpoint } from './dialect.ts';
