// What examples/docker would run, run natively: its SQL, its settings and its command.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { program, scratchFolder } from './clients.mjs';
import { callWith, freePort } from './http_bridge.mjs';
import { needsPostgres, postgres, psql, start } from './servers.mjs';

const pathOf = (name) => fileURLToPath(new URL(`../../examples/docker/${name}`, import.meta.url));
const secrets = { POSTGRES_PASSWORD: 'unused', READER_PASSWORD: 'reader-pw-1', STATE_PASSWORD: 'state-pw-1', BRIDGE_TOKEN: 'token-0123456789abcdef' };

test('the compose file gives a bridge that reads the shop and keeps tasks', { skip: needsPostgres }, async (t) => {
  const compose = readFileSync(pathOf('compose.yaml'), 'utf8')
    .replace(/\$\{(\w+):\?\}/g, (_, name) => secrets[name])
    .replaceAll('db:5432', new URL(postgres).host);
  const [bridge, db] = compose
    .split('\n  db:\n')
    .map((service) => Object.fromEntries([...service.matchAll(/^ {6}([A-Z_]+): (.*)$/gm)].map((found) => found.slice(1))));
  t.after(() => {
    for (const name of ['shop', 'bridge_state']) psql(postgres, ['-c', `DROP DATABASE IF EXISTS ${name} (FORCE)`]);
    psql(postgres, ['-c', 'DROP ROLE IF EXISTS shop_reader, bridge_state']);
  });
  psql(postgres, ['-f', pathOf('shop.sql')], db);

  const command = JSON.parse(readFileSync(pathOf('Dockerfile'), 'utf8').match(/^CMD (.*)$/m)[1]);
  const [folder, port] = [scratchFolder(t), await freePort()];
  const onLoopback = command.map((word) => (word === '0.0.0.0' ? '127.0.0.1' : word));
  await start(t, port, program, [...onLoopback, '--port', port], { cwd: folder, env: { ...bridge, DATA_DIR: folder } });
  const call = async (tool, args) => {
    const { result } = await (await callWith(`http://127.0.0.1:${port}/mcp`, secrets.BRIDGE_TOKEN, tool, args)).json();
    assert.equal(result.isError, false, result.content[0].text);
    return JSON.parse(result.content[0].text);
  };

  assert.deepEqual((await call('run_readonly_query', { sql: 'SELECT count(*) FROM orders' })).rows, [[60]]);
  assert.deepEqual((await call('run_readonly_query', { sql: 'SELECT email FROM customers WHERE id = 1' })).rows, [['o***@harbour.example']]);
  await call('create_task', { title: 'Order flour' });
  assert.equal(psql(bridge.STATE_URL, ['-c', 'SELECT title FROM erp_bridge.tasks']), 'Order flour\n');
  for (const sql of ['DELETE FROM orders', 'CREATE TABLE mine (id integer)']) {
    assert.throws(() => psql(bridge.DATABASE_URL, ['-c', sql]), /permission denied/);
  }
});
