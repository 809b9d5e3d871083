// The built program serving HTTP, and what tests of it share.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { program, scratchFolder } from './clients.mjs';

export const needsNode22 = parseInt(process.versions.node) < 22 && 'this needs Node.js 22 or later';

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

// The demo, until the test ends. It must then stop cleanly.
export async function serve(t, env = {}, yaml = '', port = 0) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, 'erp-bridge.yaml'), yaml);
  const child = spawn(program, ['--demo', '--transport', 'http', '--port', port], {
    cwd: folder,
    env: { DATA_DIR: folder, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exit = once(child, 'exit');
  let errors = '';
  t.after(async () => {
    child.kill();
    const [status] = await exit;
    if (status !== 0) throw new Error(`the server ended with ${status}: ${errors}`);
  });
  const url = await new Promise((resolve, reject) => {
    exit.then(() => reject(new Error(errors)));
    createInterface(child.stderr).on('line', (line) => {
      errors += `${line}\n`;
      const found = line.match(/Serving MCP at (\S+)/);
      if (found) resolve(found[1]);
    });
  });
  const auditLines = () => readFileSync(join(folder, 'audit.jsonl'), 'utf8').trim().split('\n').map((line) => JSON.parse(line));
  return { url, auditLines };
}

export function callWith(url, token, name = 'get_partner', args = { partner_id: 3 }) {
  return fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  });
}
