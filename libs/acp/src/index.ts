export { Conversation } from './conversation.ts';
export type { Launch } from './program.ts';
export { Prompt } from './prompt.ts';
export { methodsOf, SignIn } from './sign-in.ts';
