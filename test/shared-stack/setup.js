import { once } from 'node:events';
import { createServer } from 'node:http';
import { Stack } from '@muster/testkit';

const OPTIONS = {
  args: ['--scale', 'agent-worker=2', '--scale', 'tool-runner=2'],
  env: {
    MUSTER_LANGUAGE_IDLE_SECONDS: '5',
    TEAM_KEY: 'key-from-the-environment',
    ANTHROPIC_API_KEY: 'never-asked-for',
    ANTHROPIC_AUTH_TOKEN: 'never-asked-for',
  },
};

/** Runs in jest's main process. The Muster is started when a file first asks where it is, so a run of unit tests starts none. */
export default async function offerSharedStack() {
  let stack;
  let started;
  const server = createServer((_request, response) => {
    stack ??= new Stack(OPTIONS);
    started ??= stack.start();
    started.then(
      () => response.end(JSON.stringify(stack, ['port', 'token', 'dataDir'])),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.env.SHARED_STACK_URL = `http://127.0.0.1:${server.address().port}`;
  globalThis.closeSharedStack = () => {
    server.close().closeAllConnections();
    return stack?.close();
  };
}
