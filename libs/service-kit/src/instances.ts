import type { ValueProvider } from '@nestjs/common';

/** Offers objects that were made by hand to Nest's controllers, each under its class. */
export const instances = (...objects: object[]): ValueProvider[] =>
  objects.map((object) => ({ provide: object.constructor, useValue: object }));
