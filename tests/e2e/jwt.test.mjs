// Tokens signed by Node's own cryptography, under a key set that the test controls.

import assert from 'node:assert/strict';
import { constants, createHmac, generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { closeAfter } from './clients.mjs';
import { callWith, serve } from './http_bridge.mjs';

const audience = 'https://erp.example.com/mcp';
const curve = (namedCurve) => generateKeyPairSync('ec', { namedCurve });
const keys = {
  rsa: generateKeyPairSync('rsa', { modulusLength: 2048 }),
  weak: generateKeyPairSync('rsa', { modulusLength: 1024 }),
  p256: curve('P-256'),
  p384: curve('P-384'),
  p521: curve('P-521'),
  ed: generateKeyPairSync('ed25519'),
};
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const now = () => Math.floor(Date.now() / 1000);

async function start(t, env = {}, yaml = '') {
  const issuer = { published: { ...keys }, down: false };
  const server = createServer((request, response) => {
    const jwks = Object.entries(issuer.published).map(([kid, key]) => ({ kid, ...key.publicKey.export({ format: 'jwk' }) }));
    response.statusCode = issuer.down ? 500 : 200;
    response.end(JSON.stringify(request.url === '/keys' ? { keys: jwks } : { issuer: issuer.url, jwks_uri: `${issuer.url}/keys` }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closeAfter(t, server);
  issuer.url = `http://127.0.0.1:${server.address().port}`;
  const bridge = await serve(t, { OAUTH_ISSUER: issuer.url, PUBLIC_URL: audience, ...env }, yaml);

  const token = (claims = {}, { alg = 'ES256', kid = 'p256', ...more } = {}, key = issuer.published[kid]) => {
    const usual = { iss: issuer.url, aud: audience, sub: 'maria', exp: now() + 600, scope: 'openid erp:read' };
    const text = `${encode({ alg, kid, ...more })}.${encode({ ...usual, ...claims })}`;
    const pss = alg.startsWith('PS') && { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: constants.RSA_PSS_SALTLEN_DIGEST };
    const digest = `sha${alg.slice(2)}`;
    const signature = alg.startsWith('HS')
      ? createHmac(digest, key.publicKey.export({ type: 'spki', format: 'pem' })).update(text).digest()
      : sign(alg === 'EdDSA' ? null : digest, Buffer.from(text), { key: key.privateKey, dsaEncoding: 'ieee-p1363', ...pss });
    return `${text}.${signature.toString('base64url')}`;
  };
  const status = async (...how) => (await callWith(bridge.url, token(...how))).status;
  return { ...bridge, issuer, token, status };
}

test('every listed algorithm is accepted, and only with its signature intact', async (t) => {
  const { url, token } = await start(t);
  const rsa = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512'].map((alg) => [alg, 'rsa']);
  for (const [alg, kid] of [...rsa, ['ES256', 'p256'], ['ES384', 'p384'], ['ES512', 'p521'], ['EdDSA', 'ed']]) {
    const good = token({}, { alg, kid });
    assert.equal((await callWith(url, good)).status, 200, alg);
    const changed = token({ sub: 'boss' }, { alg, kid }).replace(/[^.]+$/, good.split('.')[2]);
    assert.equal((await callWith(url, changed)).status, 401, alg);
  }
});

test('claims and headers are checked', async (t) => {
  const { status } = await start(t);
  for (const [expected, ...how] of [
    [200, { aud: ['other', audience], nbf: now() + 20, exp: now() + 600.5 }],
    [200, { scope: undefined, scp: ['erp:write'] }],
    [200, {}, { kid: '' }, keys.p256],
    [403, { scope: 'openid' }],
    [401, { exp: now() - 1 }],
    [401, { exp: undefined }],
    [401, { nbf: now() + 600 }],
    [401, { aud: `${audience}/other` }],
    [401, { aud: undefined }],
    [401, { iss: 'https://other.example' }],
    [401, { sub: undefined }],
    [401, { sub: 'local-stdio' }],
    [401, {}, { alg: 'HS256', kid: 'rsa' }],
    [401, {}, { alg: 'RS256', kid: 'weak' }],
    [401, {}, { alg: 'ES256', kid: 'p384' }],
    [401, {}, { crit: ['b64'] }],
    [401, {}, {}, curve('P-256')],
  ]) {
    assert.equal(await status(...how), expected, JSON.stringify(how));
  }
});

test('a missing scope is asked for, beside those held', async (t) => {
  const { url, token } = await start(t);
  const response = await callWith(url, token({ scope: 'kb:read' }));
  assert.equal(response.status, 403);
  assert.equal(
    response.headers.get('www-authenticate'),
    'Bearer error="insufficient_scope", ' +
      'resource_metadata="https://erp.example.com/.well-known/oauth-protected-resource/mcp", scope="erp:read kb:read"',
  );
  const metadata = await (await fetch(new URL('/.well-known/oauth-protected-resource', url))).json();
  assert.equal(metadata.resource, audience);
  assert.ok(metadata.scopes_supported.includes('erp:read') && !metadata.scopes_supported.includes('erp:write'));
});

test('keys rotate, and an issuer that is down is no reason to sign in again', async (t) => {
  const { issuer, status } = await start(t);
  issuer.down = true;
  assert.equal(await status(), 503);
  issuer.down = false;
  assert.equal(await status(), 200);
  issuer.published = { next: curve('P-256') };
  assert.equal(await status({}, { kid: 'next' }), 200);
  assert.equal(await status({}, {}, keys.p256), 401);
  issuer.down = true;
  assert.equal(await status({}, { kid: 'next' }), 200);
});

test('a role comes from the settings or from a claim', async (t) => {
  const yaml = `
    roles:
      sales: {tools: [get_partner], reveal: [email]}
      stock: {tools: [search_products]}
    users:
      maria@example.com: {role: stock}`;
  const { url, token, auditLines } = await start(t, { OAUTH_USER_CLAIM: 'email', OAUTH_ROLE_CLAIM: 'realm.roles' }, yaml);
  const answer = async (email, roles, more) => (await callWith(url, token({ email, realm: { roles }, ...more }))).text();
  assert.match(await answer('bo@example.com', ['other', 'sales']), /"email\\":\\"\w[^*]+@/);
  assert.match(await answer('maria@example.com', ['sales']), /'stock' does not grant/);
  assert.match(await answer('Maria@Example.com', ['sales'], { email_verified: 'true' }), /'stock' does not grant/);
  assert.match(await answer('bo@example.com', ['sales', 'stock']), /several roles/);
  assert.match(await answer('bo@example.com', ['sales'], { email_verified: false }), /not verified/);
  assert.match(await answer('bo@example.com', ['other']), /no role here/);
  assert.equal(auditLines().at(-1).user, 'bo@example.com');
});
