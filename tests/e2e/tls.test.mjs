import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { makeCertificate } from './certificate.mjs';
import { clients, closeAfter, connect } from './clients.mjs';

// A generic ERP with no products, under a certificate made out to `name`.
async function startErp(t, name) {
  const { key, cert } = makeCertificate(t, name);
  const erp = { cert, requests: 0, handshakes: 0 };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    erp.requests += 1;
    response.end(JSON.stringify({ jsonrpc: '2.0', id: (await json(request)).id, result: { total: 0, products: [] } }));
  });
  server.on('secureConnection', () => (erp.handshakes += 1));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closeAfter(t, server);
  erp.url = `https://127.0.0.1:${server.address().port}`;
  return erp;
}

const search = (client) => client.callTool({ name: 'search_products', arguments: {} });

test('a certificate from an unknown authority is refused before anything is sent', async (t) => {
  const erp = await startErp(t, 'IP:127.0.0.1');
  const result = await search(await connect(t, clients[0], { env: { BACKEND_URL: erp.url } }));
  assert.match(result.content[0].text, /TLS certificate .* BACKEND_CA_FILE/);
  assert.equal(erp.requests, 0);
});

test('a trusted certificate for another name is refused', async (t) => {
  const erp = await startErp(t, 'DNS:other.example');
  const result = await search(await connect(t, clients[0], { env: { BACKEND_URL: erp.url, BACKEND_CA_FILE: erp.cert } }));
  assert.match(result.content[0].text, /TLS certificate/);
  assert.equal(erp.requests, 0);
});

test('your own authority is trusted, and the connection is kept', async (t) => {
  const erp = await startErp(t, 'IP:127.0.0.1');
  const client = await connect(t, clients[0], { env: { BACKEND_URL: erp.url, BACKEND_CA_FILE: erp.cert } });
  for (let i = 0; i < 3; i += 1) assert.equal((await search(client)).structuredContent.count, 0);
  assert.equal(erp.handshakes, 1);
});
