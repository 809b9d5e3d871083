// The entries of examples/claude_desktop_config.json, with their paths made real.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { clients, connect, scratchFolder } from './clients.mjs';

const example = readFileSync(new URL('../../examples/claude_desktop_config.json', import.meta.url), 'utf8');
const tryton = process.env.TEST_TRYTON_URL;

for (const name of Object.keys(JSON.parse(example).mcpServers)) {
  const live = !name.includes('demo');
  test(name, { skip: live && !tryton && 'no Tryton is running' }, async (t) => {
    const folder = scratchFolder(t);
    writeFileSync(join(folder, 'erp-bridge.yaml'), live ? `backend_url: ${tryton}\n` : '');
    writeFileSync(join(folder, '.env'), 'BACKEND_USERNAME=bridge\nBACKEND_PASSWORD="Test-only-4710"\n');
    const entry = JSON.parse(example.replaceAll('/home/you/erp-bridge', folder)).mcpServers[name];

    const client = await connect(t, clients.at(-1), entry);
    await client.listTools();
    const call = async (tool, args) => (await client.callTool({ name: tool, arguments: args })).structuredContent;
    assert.equal((await call('list_invoices', { limit: 200 })).total, live ? 12 : 444);
    assert.equal((await call('get_partner', { partner_id: 3 })).city, 'Brussels');
    assert.equal((await call('search_products', {})).total, live ? 3 : 37);
  });
}
