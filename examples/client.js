// Runs one turn through the API, and prints its answer as it comes. Usage: node client.js WORKSPACE_ID "What to do"
const [workspaceId, text] = process.argv.slice(2);

async function api(path, body, headers) {
  const response = await fetch(`${process.env.MUSTER_URL}/v1/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${process.env.MUSTER_TOKEN}`, ...headers },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

/** A client that must outlast a broken connection asks again, with the last `seq` as `?after=`. */
async function* eventsOf(sessionId) {
  const { body } = await api(`sessions/${sessionId}/events`, undefined, { accept: 'text/event-stream' });
  let rest = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines) if (line.startsWith('data:')) yield JSON.parse(line.slice(5));
  }
}

const session = await (await api('sessions', { workspaceId })).json();
await api(`sessions/${session.id}/turns`, { text, onAsk: 'deny' });

const printed = new Map();
for await (const event of eventsOf(session.id)) {
  if (event.type === 'text.delta' || event.type === 'model.finished') {
    const { callId, offset = 0 } = event;
    process.stdout.write(event.text.slice((printed.get(callId) ?? 0) - offset));
    printed.set(callId, offset + event.text.length);
  }
  if (event.type !== 'turn.finished') continue;
  console.log(event.error?.detail ?? '');
  process.exitCode = event.status === 'completed' ? 0 : 1;
  break;
}
