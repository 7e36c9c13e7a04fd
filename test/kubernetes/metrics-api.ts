import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:https';

const VERSIONS = { 'custom.metrics.k8s.io': 'v1beta2', 'external.metrics.k8s.io': 'v1beta1' };

async function answer(cluster, readings, url) {
  const [, , group, version, , namespace, ...rest] = url.pathname.split('/');
  const apiVersion = `${group}/${version}`;
  const name = rest.at(-1);
  if (!name) {
    const resources = [{ name: 'pods/any', namespaced: true, kind: 'MetricValueList', verbs: ['get'] }];
    return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion: apiVersion, resources };
  }
  const reading = { timestamp: new Date(), value: readings[name] };
  if (rest.length === 1)
    return { kind: 'ExternalMetricValueList', apiVersion, items: [{ metricName: name, ...reading }] };
  const pods = await cluster.list(`api/v1/namespaces/${namespace}/pods${url.search}`);
  const items = pods.map(({ metadata }) => ({
    describedObject: { kind: 'Pod', namespace, name: metadata.name },
    metric: { name },
    ...reading,
  }));
  return { kind: 'MetricValueList', apiVersion, items };
}

/** Stands in for prometheus-adapter. Every pod has the same `readings`, which are quantities by a metric's name. */
export async function serveMetricsApi(cluster, readings) {
  const [key, cert] = ['key', 'crt'].map((kind) => fs.readFileSync(cluster.at(`apiserver.${kind}`)));
  const server = createServer({ key, cert }, async (request, response) => {
    const url = new URL(request.url, 'https://localhost');
    if (!url.pathname.startsWith('/apis/')) return response.writeHead(404).end();
    const body = await answer(cluster, readings, url).catch(() => ({}));
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const service = { namespace: 'kube-system', name: 'metrics', port: server.address().port };
  await cluster.call('POST', '/api/v1/namespaces/kube-system/services', {
    metadata: { name: service.name },
    spec: { type: 'ExternalName', externalName: '127.0.0.1' },
  });
  const path = '/apis/apiregistration.k8s.io/v1/apiservices';
  for (const [group, version] of Object.entries(VERSIONS))
    await cluster.call('POST', path, {
      metadata: { name: `${version}.${group}` },
      spec: { group, version, service, insecureSkipTLSVerify: true, groupPriorityMinimum: 100, versionPriority: 100 },
    });
  return {
    async [Symbol.asyncDispose]() {
      for (const [group, version] of Object.entries(VERSIONS))
        await cluster.call('DELETE', `${path}/${version}.${group}`);
      server.close().closeAllConnections();
    },
  };
}
