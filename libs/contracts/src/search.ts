import { z } from 'zod';

const Cosine = z.number().gt(0).lt(1);

export const Similarity = z
  .strictObject({ strong: Cosine, medium: Cosine, weak: Cosine })
  .refine(({ strong, medium, weak }) => strong > medium && medium > weak, 'must decrease from strong to medium to weak')
  .meta({ id: 'Similarity', description: 'For an embedding model: the least cosine of each kind of match' });
export type Similarity = z.infer<typeof Similarity>;

/** Guesses, until someone measures a model. */
export const USUAL_SIMILARITY: Similarity = { strong: 0.7, medium: 0.55, weak: 0.4 };

/** Texts as the team's embedding model has them, each of length 1. */
export const Embedded = z.object({ model: z.string(), vectors: z.array(z.array(z.number())), similarity: Similarity });
export type Embedded = z.infer<typeof Embedded>;

/** A piece of a text. Its heading is those above it, or in code what it declares. */
export const Chunk = z.object({ heading: z.string(), fromLine: z.int(), toLine: z.int(), text: z.string() });
export type Chunk = z.infer<typeof Chunk>;
