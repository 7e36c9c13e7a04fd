import fs from 'node:fs';
import { routes } from '@muster/api';
import { openApiDocument } from '../../libs/gateway-kit/src/http/openapi.ts';

const SURFACE = 'test/deployment/api-surface.txt';

/** Each field by its path. `?` marks one that a request may leave out, and `=` a value that it may have. */
function fieldsOf(schema, at, isSent) {
  if (!schema || typeof schema !== 'object') return [];
  if (schema.$ref) return [`${at}:${schema.$ref.split('/').at(-1)}`];
  const own = Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [
    `${at}.${name}`,
    ...(isSent && !schema.required?.includes(name) ? [`${at}.${name}?`] : []),
    ...fieldsOf(field, `${at}.${name}`, isSent),
  ]);
  const kindOf = (one) => (one.properties?.type?.const ? `${at}(${one.properties.type.const})` : at);
  return [
    ...own,
    ...(schema.enum ?? []).map((value) => `${at}=${value}`),
    ...fieldsOf(schema.items, at, isSent),
    ...[schema.oneOf, schema.anyOf, schema.allOf].flatMap((some = []) =>
      some.flatMap((one) => fieldsOf(one, kindOf(one), isSent)),
    ),
  ];
}

function surfaceOf({ paths, components }) {
  const json = (part) => part?.content?.['application/json']?.schema;
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [], requestBody, responses }]) => [
      `${method}:${path}`,
      ...parameters.filter((one) => one.in === 'query').map(({ name }) => `query.${name}`),
      ...fieldsOf(json(requestBody), 'body', true),
      ...Object.entries(responses).flatMap(([status, response]) =>
        status === 'default' ? [] : [status, ...fieldsOf(json(response), '')],
      ),
    ]),
  );
  const named = Object.entries(components.schemas).map(([name, schema]) => [name, ...fieldsOf(schema, '')]);
  return [...operations, ...named].map((words) => [...new Set(words)].join(' ')).sort();
}

/** What the first has and the second lacks. */
function missing(lines, others) {
  const known = new Map(others.map((line) => [line.split(' ', 1)[0], new Set(line.split(' '))]));
  return lines.flatMap((line) => {
    const words = line.split(' ');
    return known.has(words[0])
      ? words.filter((word) => !known.get(words[0]).has(word)).map((word) => `${words[0]} ${word}`)
      : words[0];
  });
}

describe('the OpenAPI document', () => {
  const recorded = () => fs.readFileSync(SURFACE, 'utf8').split('\n').filter(Boolean);

  test('has lost no route and no field, and what it has gained is recorded (with RECORD=1)', () => {
    const now = surfaceOf(openApiDocument(routes));
    expect(missing(recorded(), now)).toEqual([]);
    if (process.env.RECORD) fs.writeFileSync(SURFACE, `${now.join('\n')}\n`);
    expect(missing(now, recorded())).toEqual([]);
  });

  test('would be caught losing one', () => {
    const document = structuredClone(openApiDocument(routes));
    delete document.paths['/v1/turns/{id}/cancel'];
    delete document.components.schemas.Turn.properties.text;
    expect(missing(recorded(), surfaceOf(document))).toEqual(['Turn .text', 'post:/v1/turns/{id}/cancel']);
  });
});

test('the page on configuration has the settings that the code reads, and no others', () => {
  const namesIn = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), ([, name]) => name))].sort();
  const source = fs
    .globSync(['{apps,libs}/*/src/**/*.ts', 'libs/features/*/*/**/*.ts'], {
      exclude: ['libs/testkit/**', '**/node_modules', '**/test'],
    })
    .map((path) => fs.readFileSync(path, 'utf8'))
    .join('\n');
  const page = fs.readFileSync('docs/reference/configuration.md', 'utf8');
  const read = namesIn(
    source,
    /(?:process\.env\.|\.env\('|[{\s](?=MUSTER_\w+: (?:z\b|count|required|url|[A-Z]\w+\.optional)))(MUSTER_\w+)/g,
  );
  // Their names are put together in the code.
  const logins = ['GATEWAY', 'AGENT_WORKER', 'SCHEDULER', 'LEDGER'].map((name) => `MUSTER_${name}_DATABASE_URL`);
  expect(namesIn(page, /`(MUSTER_[A-Z\d_]+[A-Z])`/g)).toEqual([...read, ...logins].sort());
  for (const [, name, usual] of source.matchAll(/(MUSTER_\w+): count\(([\d_]+)/g))
    expect(page.split('\n').find((line) => line.startsWith('|') && line.split('|')[1].includes(`\`${name}\``))).toMatch(
      new RegExp(`\\b${usual.replaceAll('_', '')}\\b`),
    );
});
