// The official client signs in at a real OpenID provider, as a hosted assistant would.

import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';

import { clients, closeAfter } from './clients.mjs';
import { callWith, freePort, needsNode22, serve } from './http_bridge.mjs';

const callback = 'http://127.0.0.1/callback';

async function startProvider(t) {
  const { default: Provider } = await import('oidc-provider');
  const port = await freePort();
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const scopes = ['erp:read', 'erp:write', 'sql:read', 'sheets:read', 'kb:read', 'tasks:read', 'tasks:write'];
  const state = { issuer: `http://127.0.0.1:${port}`, lifetime: 600, audience: undefined };
  const provider = new Provider(state.issuer, {
    jwks: { keys: [key] },
    scopes: ['openid', 'offline_access', ...scopes],
    ttl: { AccessToken: () => state.lifetime },
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_, resource) => ({
          scope: scopes.join(' '),
          audience: state.audience ?? resource,
          accessTokenFormat: 'jwt',
        }),
      },
    },
  });
  const server = provider.listen(port, '127.0.0.1');
  await once(server, 'listening');
  closeAfter(t, server);
  return state;
}

// Fills in the provider's login and consent forms, and returns what it sends to the callback.
async function browse(start, login) {
  const cookies = new Map();
  let [url, body] = [start];
  for (let pages = 0; !url.href.startsWith(callback); pages += 1) {
    assert.ok(pages < 20, `stuck at ${url}`);
    const headers = { cookie: [...cookies.values()].join('; ') };
    const page = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of page.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const prompt = (await page.text()).match(/name="prompt" value="(\w+)"/)?.[1];
    body = prompt && new URLSearchParams({ prompt, login, password: 'any' });
    url = new URL(page.headers.get('location') ?? url, url);
  }
  return url.searchParams;
}

// Knows nothing but the bridge's address: the rest it discovers from the 401.
async function signIn(url, login, { make } = clients[0]) {
  const saved = {};
  const authProvider = {
    redirectUrl: callback,
    clientMetadata: { redirect_uris: [callback], application_type: 'native', token_endpoint_auth_method: 'none' },
    redirectToAuthorization: (page) => void (saved.page = page),
  };
  for (const name of ['ClientInformation', 'Tokens', 'CodeVerifier', 'DiscoveryState']) {
    authProvider[`save${name}`] = (value) => void (saved[name] = value);
    authProvider[name[0].toLowerCase() + name.slice(1)] = () => saved[name];
  }
  const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const first = transport();
  await assert.rejects(make().connect(first), UnauthorizedError);
  await first.finishAuth(await browse(saved.page, login));
  return { token: saved.Tokens.access_token, transport };
}

test('OAuth', { skip: needsNode22 }, async (t) => {
  const provider = await startProvider(t);
  const port = await freePort();
  const bridge = await serve(t, { PUBLIC_URL: `http://127.0.0.1:${port}`, OAUTH_ISSUER: provider.issuer }, '', port);

  const assertRefused = async (token, reason) => {
    const response = await callWith(bridge.url, token);
    assert.equal(response.status, 401);
    assert.match(response.headers.get('www-authenticate'), /^Bearer error="invalid_token", resource_metadata="http/);
    assert.match(bridge.auditLines().at(-1).reason, reason);
  };

  for (const kind of [clients[0], clients[2]]) {
    await t.test(`${kind.name} signs in and calls a tool`, async (t) => {
      const client = kind.make();
      t.after(() => client.close());
      await client.connect((await signIn(bridge.url, 'maria', kind)).transport());
      const result = await client.callTool({ name: 'get_partner', arguments: { partner_id: 3 } });
      assert.equal(result.structuredContent.city, 'Brussels');
      assert.equal(bridge.auditLines().at(-1).user, 'maria');
    });
  }

  await t.test('an unsigned token is refused', async () => {
    const [header, claims] = (await signIn(bridge.url, 'maria')).token.split('.');
    await assertRefused(`${Buffer.from('{"alg":"none"}').toString('base64url')}.${claims}.`, /not signed/);
    await assertRefused(`${header}.${claims}.`, /signature/);
  });

  await t.test('an expired token is refused', async () => {
    provider.lifetime = 1;
    const { token } = await signIn(bridge.url, 'maria');
    provider.lifetime = 600;
    await setTimeout(1100);
    await assertRefused(token, /expired/);
  });

  await t.test("another server's token is refused", async () => {
    provider.audience = 'https://other.example/mcp';
    await assertRefused((await signIn(bridge.url, 'maria')).token, /audience/);
  });
});
