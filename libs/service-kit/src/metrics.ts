import { once } from 'node:events';
import { createServer } from 'node:http';
import { getHeapStatistics } from 'node:v8';
import { Counter, Gauge, Histogram, register } from 'prom-client';
import { z } from 'zod';

export { Counter, Gauge, Histogram };

export const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** A value that is read at each scrape. One that cannot be read is NaN, so that the others still arrive. */
export function gauge(name: string, help: string, read: () => number | undefined | Promise<number | undefined>): void {
  new Gauge({
    name,
    help,
    async collect(): Promise<void> {
      this.set((await Promise.try(read).catch(() => undefined)) ?? Number.NaN);
    },
  });
}

/** A total that something else keeps, and that is read at each scrape. */
export function counter(name: string, help: string, read: () => number): void {
  new Counter({
    name,
    help,
    collect(): void {
      this.reset();
      this.inc(read());
    },
  });
}

/** Serves `/metrics`, and 200 at any other path. Returns the port, which the system chooses for 0. */
export async function serveMetrics(host: string, port: number): Promise<number> {
  // prom-client's own default metrics would wake an idle process a hundred times a second.
  counter('process_cpu_seconds_total', 'CPU time, in user and system mode', () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
  gauge('process_resident_memory_bytes', 'Resident memory', process.memoryUsage.rss);
  gauge('nodejs_heap_size_used_bytes', "JavaScript's part of that", () => getHeapStatistics().used_heap_size);

  const server = createServer(({ url }, response) => {
    if (!url?.startsWith('/metrics')) return void response.end('ok\n');
    register.metrics().then(
      (text) => response.setHeader('content-type', register.contentType).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(port, host), 'listening');
  return z.object({ port: z.number() }).parse(server.address()).port;
}
