/** Something that the user can put right. It is shown without a stack. */
export class UserError extends Error {}
