// The chart in headless Chromium, framed by a page that plays the host.
// With SCREENSHOTS set to a folder, each case leaves a picture there.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { clients, connect, scratchFolder } from './clients.mjs';

const chromium = process.env.CHROMIUM ?? 'chromium';
const skip = spawnSync(chromium, ['--version']).status !== 0 && 'Chromium is not installed';

// Runs in the browser. The frame shares the page's origin only so that the test can look into it.
function host(html, theme, result) {
  const frame = Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts allow-same-origin', srcdoc: html });
  frame.style = 'border: 0; width: 640px; height: 560px';
  const heard = [];
  addEventListener('message', ({ data: { id, method } }) => {
    const send = (message) => frame.contentWindow.postMessage({ jsonrpc: '2.0', ...message }, '*');
    heard.push(method);
    if (method === 'ui/initialize') send({ id, result: { hostContext: { theme, locale: 'en-GB' } } });
    if (method === 'ui/notifications/initialized') {
      send({ method: 'ui/notifications/tool-result', params: result });
      send({ id: 'drawn', method: 'ping' });
    }
    if (id !== 'drawn') return;
    const page = frame.contentDocument;
    const all = (selector) => [...page.querySelectorAll(selector)];
    document.title = encodeURIComponent(JSON.stringify({
      heard,
      text: page.querySelector('main').textContent,
      labels: all('th').map((cell) => cell.textContent),
      bars: all('.bar:not(.before)').map((bar) => bar.getBoundingClientRect().toJSON()),
      images: all('img').length,
      paper: frame.contentWindow.getComputedStyle(page.body).backgroundColor,
    }));
  });
  document.body.append(frame);
}

function show(t, name, ...hostArguments) {
  const folder = scratchFolder(t);
  const values = JSON.stringify(hostArguments).replaceAll('<', '\\u003c');
  writeFileSync(join(folder, 'host.html'), `<meta charset="utf-8"><body style="margin: 0"><script>(${host})(...${values})</script>`);
  const { stdout } = spawnSync(chromium, [
    '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND',
    `--user-data-dir=${folder}`, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(process.env.SCREENSHOTS ? [`--screenshot=${join(process.env.SCREENSHOTS, name)}.png`] : []),
    '--window-size=640,700', '--virtual-time-budget=2000', '--dump-dom', `file://${folder}/host.html`,
  ], { encoding: 'utf8' });
  return JSON.parse(decodeURIComponent(stdout.match(/<title>(%7B.*?)<\/title>/)[1]));
}

test('the chart draws what the tools return', { skip }, async (t) => {
  const client = await connect(t, clients[0], { args: ['--demo'] });
  const { tools } = await client.listTools();
  const uris = tools.filter(({ _meta }) => _meta.ui).map(({ _meta }) => _meta.ui.resourceUri);
  assert.equal(uris.length, 2);
  const [{ text: html, mimeType }] = (await client.readResource({ uri: uris[0] })).contents;
  assert.equal(mimeType, 'text/html;profile=mcp-app');

  const sales = await client.callTool({ name: 'get_sales_summary', arguments: { period: 'last_quarter', group_by: 'category', compare: true } });
  const { rows } = sales.structuredContent;
  const light = show(t, 'sales-light', html, 'light', sales);
  assert.deepEqual(light.heard.slice(0, 2), ['ui/initialize', 'ui/notifications/initialized']);
  assert.deepEqual(light.labels, rows.map(({ group }) => group));
  assert.ok(Math.abs(light.bars[1].width / light.bars[0].width - rows[1].revenue / rows[0].revenue) < 0.01);
  assert.equal(light.paper, 'rgb(255, 255, 255)');

  const aging = await client.callTool({ name: 'receivables_aging', arguments: {} });
  const dark = show(t, 'aging-dark', html, 'dark', aging);
  assert.ok(dark.text.includes(aging.structuredContent.total.toLocaleString('en-GB')));
  assert.equal(dark.labels[5], aging.structuredContent.partners[0].name);
  assert.notEqual(dark.paper, light.paper);

  Object.assign(rows[1], { group: '<img src=x> & <b>Sons</b>', revenue: -rows[1].revenue });
  const odd = show(t, 'sales-odd', html, 'dark', sales);
  assert.equal(odd.labels[1], rows[1].group);
  assert.equal(odd.images, 0);
  assert.ok(Math.abs(odd.bars[1].right - odd.bars[0].left) < 1, 'a negative bar ends at zero');
});
