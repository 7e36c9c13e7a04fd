// An example of a plugin. Try it with: MUSTER_PLUGINS=$PWD/examples/plugin/plugin.js npm start
import { readFile } from 'node:fs/promises';

const CARD_NUMBER = /\b\d{4}(?:[ -]\d{4}){3}\b/g;

export default ({ z }) => ({
  name: 'house',

  tools: [
    {
      name: 'service_owner',
      description: 'Which team owns a service, and where to reach it.',
      arguments: z.object({ service: z.string().max(100) }),
      tier: 'read',
      repeatable: true,
      retries: 1,
      timeoutMs: 5000,
      async run({ service }, { signal }) {
        const services = JSON.parse(await readFile(new URL('services.json', import.meta.url), { signal }));
        if (Object.hasOwn(services, service)) return services[service];
        throw new Error(`There is no service ${service}. There is: ${Object.keys(services).join(', ')}.`);
      },
    },
  ],

  skills: [new URL('incident-note', import.meta.url)],

  hooks: {
    // The provider gets no card number. The log keeps what was written.
    before_model({ messages }) {
      const numbers = new Set(messages.flatMap(({ text }) => text.match(CARD_NUMBER) ?? []));
      return { replace: [...numbers].map((number) => [number, '[card number]']) };
    },

    before_tool({ name, arguments: { path } }) {
      if (name === 'edit_file' && /(^|\/)migrations\//.test(path))
        return { deny: 'A migration that exists is never edited here. Add a new one.' };
    },
  },
});
