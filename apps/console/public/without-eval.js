// The content security policy forbids eval, which zod tries when it makes its first schema. This is no module, because
// the bundler would run the shared chunks, and their schemas, before it.
globalThis.__zod_globalConfig = { jitless: true };
