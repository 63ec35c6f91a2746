import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { DENIED, PASS } from '../../support/person';
import { edit, residentPerson } from './support';

test("a coordinator that only the caller's environment trusts is asked by the cold path", async () => {
  const { person } = await residentPerson();
  const [cert, key] = [person.path('cert.pem'), person.path('key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1'.split(' ');
  execFileSync('openssl', [...request, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  let calls = 0;
  const server = createServer({ cert: person.read(cert), key: person.read(key) }, (_, reply) => {
    calls++;
    reply.setHeader('Content-Type', 'application/json').end('{"granted": true}');
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = {
    ORCHESTRATOR_ROLE: 'worker',
    ORCHESTRATOR_ATTEMPT: 'attempt',
    ORCHESTRATOR_API_URL: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ORCHESTRATOR_API_KEY: `sk-orch-${'a'.repeat(32)}`,
  };
  expect(await edit(person, { env: { ...env, NODE_EXTRA_CA_CERTS: cert } })).toMatchObject(PASS);
  expect(await edit(person, { env })).toMatchObject(DENIED);
  expect(calls).toBe(1);
});
