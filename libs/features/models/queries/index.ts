export { checkAllowedModel, checkDefaultIsAllowed, ownName, ownNames, termsForTurn } from './model-names.ts';
