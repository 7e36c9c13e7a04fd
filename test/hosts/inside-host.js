// Holds a host's namespaces until its input ends. Each line is [FROM, TO]: a relay between a port and a socket file.
import net from 'node:net';
import { createInterface } from 'node:readline';

const orders = createInterface(process.stdin).on('close', () => process.exit());
orders.on('line', (line) => {
  const [from, to] = JSON.parse(line);
  const server = net.createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    const far = net.connect({ ...to, allowHalfOpen: true });
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  });
  server.listen(from, () => console.log(line));
});
