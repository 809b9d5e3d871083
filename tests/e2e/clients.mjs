// The official MCP clients, each connected to the built program as a host would start it.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as SdkTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const program = process.env.ERP_BRIDGE;

const info = { name: 'erp-bridge-e2e', version: '1' };
const negotiating = (mode) => () => new Client(info, { versionNegotiation: { mode } });

export const clients = [
  { name: 'client 2.6, 2026-07-28', era: 'modern', make: negotiating({ pin: '2026-07-28' }), Stdio: StdioClientTransport },
  { name: 'client 2.6, auto', era: 'modern', make: negotiating('auto'), Stdio: StdioClientTransport },
  { name: 'client 2.6, handshake', era: 'legacy', make: negotiating('legacy'), Stdio: StdioClientTransport },
  { name: 'sdk 1.32', make: () => new SdkClient(info), Stdio: SdkTransport },
];

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'erp-bridge-e2e-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// In two steps, since close() returns nothing on Debian 12's Node.js.
export function closeAfter(t, server) {
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
}

// From `/`, with no variable but those given and a scratch HOME.
export async function connect(t, { make, Stdio }, { args = [], env = {}, cwd = '/' }) {
  const client = make();
  t.after(() => client.close());
  const variables = Object.entries({ HOME: scratchFolder(t), ...env }).map((pair) => pair.join('='));
  await client.connect(new Stdio({ command: 'env', args: ['-i', ...variables, program, ...args], cwd }));
  return client;
}
