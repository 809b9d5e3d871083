// examples/agent.py, with its scripted plan and with a mock of OpenAI's chat completions.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { clients, closeAfter, connect, program, scratchFolder } from './clients.mjs';

const script = fileURLToPath(new URL('../../examples/agent.py', import.meta.url));
const key = 'sk-test-only-7391';

function agent(t, args, variables = {}, typed = '') {
  const env = { PATH: process.env.PATH, HOME: scratchFolder(t), ERP_BRIDGE: program, ...variables };
  return new Promise((resolve) => {
    const child = execFile('python3', [script, ...args], { env, cwd: '/' }, (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, stdout, stderr });
    });
    child.stdin.end(typed);
  });
}

// `respond` gets a request's body and the number of its turn, and gives a status and a body.
async function mockModel(t, respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, authorization: request.headers.authorization, ...body });
    const [status, reply] = respond(body, requests.length);
    response.writeHead(status).end(JSON.stringify(reply));
  });
  closeAfter(t, server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1/`;
  return { server, requests, env: { LLM_BASE_URL: url, LLM_API_KEY: key, LLM_MODEL: 'mock' } };
}

const completion = (message) => [200, { choices: [{ message: { role: 'assistant', content: null, ...message } }] }];
const says = (content) => completion({ content });
const calls = (...pairs) =>
  completion({
    tool_calls: pairs.map(([name, text], n) => ({ id: `call_${n}`, type: 'function', function: { name, arguments: text } })),
  });

test('the scripted plan says what it is, and answers from the results', async (t) => {
  const client = await connect(t, clients[0], { args: ['--demo'] });
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const [worst] = (await call('receivables_aging', {})).partners.sort((a, b) => b.overdue - a.overdue);
  const { invoices } = await call('list_invoices', { partner_id: worst.partner_id, overdue: true });

  const { status, stdout } = await agent(t, ['What is the weather?']);
  assert.equal(status, 0);
  assert.match(stdout, /^Scripted plan, not a model.*\nIt cannot read your question/);
  assert.deepEqual(stdout.match(/^→ \w+/gm), ['→ receivables_aging', '→ list_invoices']);
  assert.ok(stdout.includes(`${worst.name} has ${worst.overdue.toFixed(2)} EUR overdue`), stdout);
  assert.deepEqual(stdout.match(/(?<=^- )[^:]+/gm), invoices.map(({ number }) => number));
});

test('further arguments take the place of the demo', async (t) => {
  const { status, stderr } = await agent(t, ['--kb-dir', scratchFolder(t)]);
  assert.equal(status, 1);
  assert.match(stderr, /The scripted plan needs receivables_aging/);
  assert.match((await agent(t, ['--demo', '--no-such-flag'])).stderr, /no-such-flag[^]*gave no MCP answer/);
  assert.match((await agent(t, [], { ERP_BRIDGE: '/absent' })).stderr, /^Cannot start \/absent/);
});

test('a model gets the tools, their results and its own mistakes', async (t) => {
  const { env, requests } = await mockModel(t, ({ messages }, turn) =>
    turn === 1
      ? calls(['get_partner', '{"partner_id":'], ['get_partner', '[3]'], ['get_parner', ''], ['get_partner', '{"id":3}'], ['get_partner', '{"partner_id":3}'])
      : says(`It is in ${JSON.parse(messages.at(-1).content).city}.`),
  );
  const { status, stdout } = await agent(t, ['Where is partner 3?'], env);
  assert.equal(status, 0);
  assert.equal(stdout.match(/^→ /gm).length, 5);
  assert.ok(stdout.endsWith('\nIt is in Brussels.\n') && !stdout.includes('Scripted'), stdout);

  const { url, authorization, model, tools, messages } = requests[1];
  assert.deepEqual([url, authorization, model], ['/v1/chat/completions', `Bearer ${key}`, 'mock']);
  assert.deepEqual(tools.find((tool) => tool.function.name === 'get_partner').function.parameters.required, ['partner_id']);
  assert.equal(messages[1].content, 'Where is partner 3?');
  assert.equal(messages[2].tool_calls.length, 5);
  [/^Error: .*not JSON/, /^Error: .*JSON object/, /^Error: .*get_parner/, /^Error: .*'id'/, /^\{"id":3/].forEach((pattern, n) => {
    assert.equal(messages[3 + n].tool_call_id, `call_${n}`);
    assert.match(messages[3 + n].content, pattern);
  });
});

test('the key reaches neither the server nor the output', async (t) => {
  const spy = join(scratchFolder(t), 'spy');
  writeFileSync(spy, `#!/bin/sh\nenv >"$0.env"\nexec '${program}' "$@"\n`, { mode: 0o755 });
  const { env } = await mockModel(t, () => says(`Your key is ${key}.`));
  const { stdout } = await agent(t, ['?'], { ...env, ERP_BRIDGE: spy, MAX_ROWS: '7' });
  assert.match(stdout, /Your key is \[LLM_API_KEY\]/);
  const seen = readFileSync(`${spy}.env`, 'utf8');
  assert.ok(seen.includes('MAX_ROWS=7') && !seen.includes(key));
});

test('only the user confirms a write', async (t) => {
  const change = { partner_id: 3, city: 'Leuven' };
  const { env } = await mockModel(t, ({ messages }) => {
    if (messages.length === 2) return calls(['update_partner', JSON.stringify(change)]);
    if (messages.length > 4) return says(`Now in ${JSON.parse(messages.at(-1).content).city}.`);
    const { confirmation } = JSON.parse(messages.at(-1).content);
    return calls(['update_partner', JSON.stringify({ ...change, confirmation })], ['get_partner', '{"partner_id":3}']);
  });
  for (const [typed, city] of [['', 'Brussels'], ['n\n', 'Brussels'], ['y\n', 'Leuven']]) {
    const { stdout } = await agent(t, ['Move it.', '--demo', '--allow-write'], env, typed);
    assert.match(stdout, new RegExp(`"to": "Leuven"[^]*Make this change[^]*Now in ${city}`));
  }
});

test('each failure is one line that names its cause', async (t) => {
  const fails = async (env, pattern) => {
    const { status, stdout, stderr } = await agent(t, ['?'], env);
    assert.equal(status, 1);
    assert.match(stderr, pattern);
    assert.ok(!stderr.includes('Traceback') && !(stdout + stderr).includes('7391'), stderr);
  };
  for (const [reply, pattern] of [
    [[401, { error: { message: 'Incorrect API key: sk-***7391' } }], /refused LLM_API_KEY \(HTTP 401\)/],
    [[404, { error: { message: `No such model for ${key}` } }], /HTTP 404 for mock: .*No such model/],
    [[200, { choices: [] }], /sent no chat completion/],
    [says(''), /neither an answer nor a call/],
  ]) {
    await fails((await mockModel(t, () => reply)).env, pattern);
  }
  const { env, requests, server } = await mockModel(t, () => calls(['list_tasks', '{}']));
  await fails(env, /no answer after 12 turns/);
  assert.equal(requests.length, 12);
  await fails({ ...env, LLM_MODEL: '' }, /^Set LLM_MODEL/);
  await fails({ LLM_API_KEY: key }, /^Set LLM_BASE_URL/);
  await fails({ ...env, LLM_API_KEY: `${key}\nx` }, /^LLM_API_KEY holds/);
  server.close();
  await fails(env, /No answer from .*refused\. Check LLM_BASE_URL/);
});
