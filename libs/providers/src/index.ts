export type { Access } from './access.ts';
export { askBalance, listModels } from './account.ts';
export { callModel } from './client.ts';
export type { Endpoint } from './dialect.ts';
export { Http } from './http.ts';
export { ResponsesSocket } from './openai-responses/socket.ts';
