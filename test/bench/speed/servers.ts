// The two servers that are measured. Each opens conversations, in which a turn passes its text on as that arrives.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Stack } from '@muster/testkit';
import { query } from '../../support.ts';
import { ask, onEvents, send } from './wire.ts';

export async function startRelay(model, folder) {
  const child = fork(new URL('./relay.ts', import.meta.url), [model.url, folder]);
  const [port] = await once(child, 'message');
  const turn = async (text, onText) =>
    onEvents(await send(`http://127.0.0.1:${port}`, { body: { text } }), (event) => onText(event.text));
  return {
    pid: child.pid,
    open: async () => ({ turn, close() {} }),
    storedBytes: async () => 0,
    [Symbol.asyncDispose]: () => child.kill() && once(child, 'exit'),
  };
}

export class Muster {
  stack = new Stack({ ownServers: true });
  headers = { authorization: `Bearer ${this.stack.token}` };

  /** With default settings and a team budget. Its sessions are the first admin's, in mode auto, on `folder`. */
  static async start(model, folder) {
    const muster = new Muster();
    try {
      await muster.stack.start();
      // Its logs are still written, and no longer kept.
      muster.stack.launcher.child.stdout.removeAllListeners('data').resume();
      const models = [
        { id: 'm', contextWindow: 2_000_000, maxOutputTokens: 8192, prices: { input: '3', output: '15' } },
      ];
      await muster.api('providers', {
        id: 'bench',
        dialect: 'openai-chat',
        baseUrl: model.url,
        apiKey: 'bench-key',
        models,
      });
      await muster.api('budgets', { period: 'month', limitUsd: '1000000' });
      muster.workspaceId = await muster.addWorkspace({ kind: 'folder', path: folder });
      return muster;
    } catch (error) {
      await muster.stack.close();
      throw error;
    }
  }

  get pid() {
    return this.stack.launcher.child.pid;
  }

  api(path, body, headers = this.headers) {
    return ask(`${this.stack.url}/v1/${path}`, { body, headers });
  }

  sql(text, values) {
    return query(this.stack.run.databaseUrl, text, values);
  }

  async addWorkspace(source) {
    return (await this.api('workspaces', { name: 'bench', source })).id;
  }

  async addSession(fields, headers) {
    const usual = { workspaceId: this.workspaceId, model: 'bench/m', mode: 'auto', maxSteps: 250 };
    return (await this.api('sessions', { ...usual, ...fields }, headers)).id;
  }

  stream(id, headers = this.headers) {
    return send(`${this.stack.url}/v1/sessions/${id}/events`, { headers: { ...headers, accept: 'text/event-stream' } });
  }

  /** As in the console, its stream is open before a turn is sent. */
  async open(fields, headers) {
    const id = await this.addSession(fields, headers);
    const response = await this.stream(id, headers);
    let [current, seen] = [undefined, 0];
    onEvents(response, (event) => {
      if (event.type === 'model.started') seen = 0;
      // A gateway that has fallen behind goes on from the log, and then the rest of the text comes with the call's end.
      const text = event.type === 'model.finished' ? event.text.slice(seen) : event.type === 'text.delta' && event.text;
      if (text) {
        seen += text.length;
        current.onText(text);
      }
      if (event.type !== 'turn.finished') return;
      if (event.status === 'completed') current.resolve();
      else current.reject(new Error(`A turn ended as ${event.status}: ${event.error?.detail}`));
    })
      .catch(() => {})
      .then(() => current?.reject(new Error('The stream has closed.')));
    const turn = (text, onText) => {
      current = { ...Promise.withResolvers(), onText };
      return Promise.all([current.promise, this.api(`sessions/${id}/turns`, { text }, headers)]);
    };
    return { id, turn, close: () => response.destroy() };
  }

  async storedBytes() {
    return Number((await this.sql('select sum(pg_total_relation_size(relid)) from pg_stat_user_tables'))[0].sum);
  }

  [Symbol.asyncDispose]() {
    return this.stack.close();
  }
}
