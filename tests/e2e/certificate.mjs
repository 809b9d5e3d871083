import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { scratchFolder } from './clients.mjs';

// The files of a self-signed certificate made out to `name`, such as IP:127.0.0.1.
export function makeCertificate(t, name) {
  const folder = scratchFolder(t);
  const [key, cert] = ['key.pem', 'cert.pem'].map((file) => join(folder, file));
  const options = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test';
  execFileSync('openssl', [...options.split(' '), '-addext', `subjectAltName=${name}`, '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  return { key, cert };
}
