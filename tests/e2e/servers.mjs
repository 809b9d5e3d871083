// Servers that a test starts and stops itself.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const postgres = process.env.TEST_POSTGRES_URL;
export const needsPostgres = !postgres && 'no PostgreSQL is running';

export function psql(url, args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync('psql', ['-XAtq', '-v', 'ON_ERROR_STOP=1', ...args, url], options);
}

// Resolves once it listens on the port. It is ended with the test.
export async function start(t, port, command, args, options) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const exit = once(child, 'exit');
  t.after(async () => {
    child.kill();
    await exit;
  });
  while (child.exitCode === null) {
    const socket = connect(port, '127.0.0.1');
    const listens = await once(socket, 'connect').then(() => true, () => false);
    socket.destroy();
    if (listens) return child;
    await sleep(20);
  }
  throw new Error(`${command} ended: ${errors}`);
}
