import { z } from 'zod';

// The content security policy forbids eval. This runs before any schema is made, so that zod does not even try.
z.config({ jitless: true });
