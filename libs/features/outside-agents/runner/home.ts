/** An agent, or one person's use of it. */
export interface Whose {
  id: string;
  userId?: string | undefined;
}

export const homeOf = ({ id, userId = '' }: Whose): string[] => ['agents', id, userId];

export const keyOf = (whose: Whose): string => homeOf(whose).join('/');
