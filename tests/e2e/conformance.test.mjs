// The official conformance runner, on every scenario that needs no fixtures.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { scratchFolder } from './clients.mjs';
import { needsNode22, serve } from './http_bridge.mjs';

const runner = fileURLToPath(new URL('node_modules/.bin/conformance', import.meta.url));

const both = ['tools-list', 'resources-list', 'prompts-list', 'dns-rebinding-protection'];
const scenarios = {
  '2026-07-28': [
    ...both,
    'caching',
    'sep-2164-resource-not-found',
    'http-header-validation',
    'server-sse-multiple-streams',
    'server-stateless',
  ],
  '2025-11-25': [...both, 'server-initialize', 'ping'],
};

// These call tools that only the runner's own example server has.
const needFixtures = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
];

test('conformance', { skip: needsNode22, concurrency: 2 }, async (t) => {
  const { url } = await serve(t);
  const check = (version, scenario) =>
    t.test(`${version} ${scenario}`, async (t) => {
      const folder = scratchFolder(t);
      const options = ['server', '--url', url, '--spec-version', version, '--scenario', scenario, '-o', folder];
      const output = await new Promise((resolve) =>
        execFile(process.execPath, [runner, ...options], (_, stdout, stderr) => resolve(stdout + stderr)),
      );
      const checks = readdirSync(folder).flatMap((run) => JSON.parse(readFileSync(join(folder, run, 'checks.json'))));
      const having = (...statuses) => checks.filter((each) => statuses.includes(each.status)).map((each) => each.id);
      assert.ok(having('SUCCESS').length > 0, output);
      assert.deepEqual(having('FAILURE', 'WARNING'), scenario === 'server-stateless' ? needFixtures : [], output);
    });
  await Promise.all(Object.entries(scenarios).flatMap(([version, names]) => names.map((name) => check(version, name))));
});
