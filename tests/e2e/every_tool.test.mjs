// A tool joins this test by being listed: its declaration carries an example that works on the demo.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { clients, connect, scratchFolder } from './clients.mjs';

// What every host accepts: one type on each property, items on each array, and no indirection.
function assertPortable(schema, where) {
  for (const keyword of ['$schema', '$ref', 'anyOf', 'oneOf', 'allOf']) {
    assert.equal(schema[keyword], undefined, `${where} uses ${keyword}`);
  }
  assert.equal(typeof schema.type, 'string', `${where} needs one type`);
  if (schema.type === 'array') {
    assert.ok(schema.items, `${where} needs items`);
    // The cells of a row may be of any type.
    if (schema.items.type) assertPortable(schema.items, `${where}[]`);
  }
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    assertPortable(property, `${where}.${name}`);
  }
}

for (const kind of clients) {
  test(`${kind.name} lists and calls every tool`, async (t) => {
    const log = join(scratchFolder(t), 'audit.jsonl');
    const client = await connect(t, kind, { args: ['--demo', '--allow-write', '--audit-log', log] });
    assert.equal(client.getProtocolEra?.(), kind.era);

    const { tools } = await client.listTools();
    assert.ok(tools.some((tool) => tool.name === 'list_invoices'));
    for (const { name, description, inputSchema, outputSchema, annotations, _meta } of tools) {
      assert.match(name, /^[a-z0-9_]{1,40}$/);
      assert.ok(description.length > 20);
      assert.equal(Object.keys(annotations).filter((key) => key.endsWith('Hint')).length, 4);
      assertPortable(inputSchema, `${name} input`);
      assertPortable(outputSchema, `${name} output`);

      // The client checks the result against the output schema.
      const result = await client.callTool({ name, arguments: _meta['erp-bridge/example'] });
      assert.equal(result.isError, false, `${name}: ${result.content[0].text}`);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
      assert.notEqual(result.structuredContent.count, 0, `${name}'s example finds nothing`);

      const refused = await client.callTool({ name, arguments: { no_such_argument: 1 } });
      assert.equal(refused.isError, true);
      assert.match(refused.content[0].text, /no_such_argument/);
    }
    await assert.rejects(client.callTool({ name: 'no_such_tool' }), { code: -32602 });

    const recorded = readFileSync(log, 'utf8').trim().split('\n').map((line) => JSON.parse(line));
    assert.deepEqual(
      recorded.map(({ tool, status }) => `${tool} ${status}`),
      [...tools.flatMap(({ name }) => [`${name} ok`, `${name} rejected`]), 'no_such_tool rejected'],
    );
  });
}
