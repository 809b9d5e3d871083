// Two replicas that share only PostgreSQL, behind nginx with the example's upstream block.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { program, scratchFolder } from './clients.mjs';
import { callWith, freePort } from './http_bridge.mjs';
import { needsPostgres, postgres, psql, start } from './servers.mjs';

const tokens = { ann: 'ann-0123456789abcdef', bob: 'bob-0123456789abcdef' };
const users = Object.entries(tokens).map(([name, token]) => {
  const hash = createHash('sha256').update(token).digest('hex');
  return `  ${name}: {token_sha256: "${hash}", role: clerk}`;
});

let databases = 0;

async function startReplicas(t) {
  const database = `replicas_${process.pid}_${++databases}`;
  psql(postgres, ['-c', `CREATE DATABASE ${database}`]);
  t.after(() => psql(postgres, ['-c', `DROP DATABASE ${database} (FORCE)`]));
  const erp = await freePort();
  await start(t, erp, program, ['demo-erp', '--port', erp], { env: { HOME: scratchFolder(t) } });
  const replicas = [];
  while (replicas.length < 2) {
    const [folder, port] = [scratchFolder(t), await freePort()];
    writeFileSync(join(folder, 'erp-bridge.yaml'), `roles:\n  clerk: {tools: [all, create_invoice]}\nusers:\n${users.join('\n')}\n`);
    const env = { DATA_DIR: folder, RATE_LIMIT: 0, BACKEND_URL: `http://127.0.0.1:${erp}`, STATE_URL: `${postgres}/${database}` };
    const child = await start(t, port, program, ['--transport', 'http', '--port', port, '--allow-write'], { cwd: folder, env });
    replicas.push({ child, folder, port, url: `http://127.0.0.1:${port}/mcp` });
  }
  return replicas;
}

async function startNginx(t, replicas) {
  const [folder, port] = [scratchFolder(t), await freePort()];
  const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), 'utf8');
  const ports = replicas.map((replica) => replica.port);
  const upstream = example('nginx-replicas.conf').replace(/10\.0\.0\.\d+:8000/g, () => `127.0.0.1:${ports.shift()}`);
  const [location] = example('nginx.conf').match(/location \/ \{[^}]*\}/);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${paths.join(' ')} ${upstream} server { listen 127.0.0.1:${port}; ${location} } }`,
  );
  await start(t, port, '/usr/sbin/nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  return `http://127.0.0.1:${port}/mcp`;
}

// Null if the call got no answer from a bridge.
async function call(url, tool, args, user = 'ann') {
  const response = await callWith(url, tokens[user], tool, args);
  const body = await response.text();
  if (response.status === 502) return null;
  const { isError, content: [{ text }] } = JSON.parse(body).result;
  return { isError, text, value: isError ? undefined : JSON.parse(text) };
}

test('one replica is killed under load, and nothing that was answered is lost', { skip: needsPostgres }, async (t) => {
  const replicas = await startReplicas(t);
  const url = await startNginx(t, replicas);
  const [calls, callers] = [600, 8];
  const acknowledged = new Map();
  let sent = 0;
  const caller = async () => {
    while (sent < calls) {
      const title = `Task ${++sent}`;
      if (sent === calls / 2) replicas[0].child.kill('SIGKILL');
      const result = await call(url, 'create_task', { title });
      if (!result) continue;
      assert.equal(result.isError, false, result.text);
      acknowledged.set(title, result.value.id);
    }
  };
  await Promise.all(Array.from({ length: callers }, caller));
  assert.equal(replicas[0].child.signalCode, 'SIGKILL');
  assert.ok(acknowledged.size >= calls - 2 * callers, `${acknowledged.size} calls were answered`);

  const stored = new Map();
  for (let offset = 0; offset !== undefined; ) {
    const page = (await call(url, 'list_tasks', { limit: 200, offset })).value;
    for (const { title, id } of page.tasks) {
      assert.ok(!stored.has(title), `${title} is there twice`);
      stored.set(title, id);
    }
    offset = page.next_offset;
  }
  const logs = replicas.map(({ folder }) =>
    readFileSync(join(folder, 'audit.jsonl'), 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line)),
  );
  for (const log of logs) assert.ok(log.length > calls / 20, 'each replica has served');
  const recorded = new Set(logs.flat().filter((line) => line.status === 'ok').map((line) => line.arguments.title));
  for (const [title, id] of acknowledged) {
    assert.equal(stored.get(title), id, `${title} is lost`);
    assert.ok(recorded.has(title), `${title} has no audit line`);
  }
  t.diagnostic(`${calls} sent, ${acknowledged.size} acknowledged, ${stored.size} stored`);
});

test('a confirmation works on any replica, once, and only for its user', { skip: needsPostgres }, async (t) => {
  const [one, other] = (await startReplicas(t)).map((replica) => replica.url);
  const drafts = async () => (await call(one, 'list_invoices', { state: 'draft' })).value.total;
  const before = await drafts();
  const invoice = { partner_id: 3, lines: [{ product_id: 1, quantity: 2 }] };
  const rounds = 10;
  for (let round = 0; round < rounds; ++round) {
    const { confirmation } = (await call(one, 'create_invoice', invoice)).value;
    const confirm = (url, user) => call(url, 'create_invoice', { ...invoice, confirmation }, user);
    assert.match((await confirm(other, 'bob')).text, /not given to this user/);
    const results = await Promise.all([other, one, other, one].map((url) => confirm(url)));
    assert.equal(results.filter((result) => !result.isError).length, 1);
  }
  assert.equal(await drafts(), before + rounds);
});
