// The official clients over HTTP; TLS from a certificate; and the deployment files in examples/.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StreamableHTTPClientTransport as SdkTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

import { makeCertificate } from './certificate.mjs';
import { clients, program, scratchFolder } from './clients.mjs';
import { freePort, serve } from './http_bridge.mjs';

const token = 'test-only-0123456789';
const team = { MCP_API_TOKENS: `ann:${token}` };
const authorization = `Bearer ${token}`;
const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), 'utf8');
const lacking = (file) => !existsSync(file) && `${file} is not installed`;

for (const { name, era, make } of clients) {
  test(`${name} calls every tool`, async (t) => {
    const { url, auditLines } = await serve(t, team);
    const client = make();
    const Transport = era ? StreamableHTTPClientTransport : SdkTransport;
    await client.connect(new Transport(new URL(url), { requestInit: { headers: { authorization } } }));
    if (era) assert.equal(client.getProtocolEra(), era);
    const { tools } = await client.listTools();
    for (const tool of tools) {
      const result = await client.callTool({ name: tool.name, arguments: tool._meta['erp-bridge/example'] });
      assert.ok(result.structuredContent, JSON.stringify(result));
    }
    await client.close();
    assert.deepEqual(auditLines().map((line) => [line.user, line.tool]), tools.map((tool) => ['ann', tool.name]));
  });
}

// With a body of nearly the largest size allowed.
async function postSecurely(url, cert, headers) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'get_partner', arguments: { partner_id: 3 } } };
  const options = { method: 'POST', ca: readFileSync(cert), agent: false, servername: '' };
  const sent = request(url, { ...options, headers: { 'content-type': 'application/json', ...headers } });
  const [response] = await once(sent.end(JSON.stringify(message).padEnd(4_000_000)), 'response');
  return `${response.statusCode} ${await text(response)}`;
}

test('TLS from a certificate', async (t) => {
  const { key, cert } = makeCertificate(t, 'IP:127.0.0.1');
  const { url } = await serve(t, { ...team, TLS_CERT_FILE: cert, TLS_KEY_FILE: key });
  await assert.rejects(fetch(url.replace('https:', 'http:')));
  assert.match(await postSecurely(url, cert, { authorization }), /^200 .*Brussels/);
  const other = makeCertificate(t, 'IP:127.0.0.1');
  const env = { ...team, DATA_DIR: scratchFolder(t), TLS_CERT_FILE: cert, TLS_KEY_FILE: other.key };
  assert.match(spawnSync(program, ['--demo', 'doctor'], { env, cwd: '/' }).stdout.toString(), /PROBLEM +TLS_KEY_FILE/);
});

test('examples/nginx.conf', { skip: lacking('/usr/sbin/nginx') }, async (t) => {
  const { key, cert } = makeCertificate(t, 'IP:127.0.0.1');
  const bridge = await serve(t, { ...team, PUBLIC_URL: 'https://erp.example.com/mcp' });
  const [folder, port] = [scratchFolder(t), await freePort()];
  const site = example('nginx.conf')
    .replace('127.0.0.1:8000', new URL(bridge.url).host)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace(/\S+fullchain.pem/, cert)
    .replace(/\S+privkey.pem/, key);
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const main = `daemon off; master_process off; pid pid; events {} http { access_log off; ${spools.join(' ')}\n${site} }`;
  writeFileSync(join(folder, 'nginx.conf'), main);
  const nginx = spawn('/usr/sbin/nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  t.after(() => nginx.kill('SIGKILL'));
  while (!existsSync(join(folder, 'pid')) && nginx.exitCode === null) await setTimeout(20);

  const post = (headers) => postSecurely(`https://127.0.0.1:${port}/mcp`, cert, { host: 'erp.example.com', ...headers });
  assert.match(await post({ authorization }), /^200 .*Brussels/);
  assert.match(await post({ authorization, host: 'other.example.com' }), /^403 /);
  assert.match(await post({ 'x-forwarded-for': 'made-up' }), /^401 /);
  assert.equal(bridge.auditLines().at(-1).arguments.forwarded_for, '127.0.0.1');
});

test('examples/erp-bridge.service', { skip: lacking('/usr/bin/systemd-analyze') }, (t) => {
  const unit = join(scratchFolder(t), 'erp-bridge.service');
  writeFileSync(unit, example('erp-bridge.service').replace('=/usr/bin/erp-bridge', `=${program}`));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' });
  assert.deepEqual([status, stderr.split('\n').filter((line) => line.includes('erp-bridge'))], [0, []]);
});
