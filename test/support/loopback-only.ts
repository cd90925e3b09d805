import { Socket } from 'node:net';
import * as fc from 'fast-check';
import { afterAll, vi } from 'vitest';

fc.configureGlobal({ seed: Number(process.env.FIRSTCALL_SEED ?? 20270102) });

// Each Node process that a test starts would spend tens of ms on reading these certificates.
delete process.env.NODE_EXTRA_CA_CERTS;
for (const name of Object.keys(process.env)) {
  if (/^(APIFY_|ACTOR_|(https?|all|no)_proxy$|FORCE_COLOR$|NO_COLOR$)/i.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  // A closed port, so that a test which forgets its stand-in reaches nothing.
  APIFY_API_BASE_URL: 'http://127.0.0.1:9',
  APIFY_CLI_DISABLE_TELEMETRY: '1',
  APIFY_CLI_SKIP_UPDATE_CHECK: '1',
  TELEMETRY_ENABLED: 'false',
});

// This file runs again before each test file.
Socket.prototype.unguardedConnect ??= Socket.prototype.connect;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost';
  if (!/^(localhost|127\.[\d.]+|::1)$/.test(host)) throw new Error(`A test tried to reach ${host}`);
  return this.unguardedConnect(...args);
};

// Test files share a process, so each leaves it as it found it.
afterAll(() => {
  vi.unstubAllEnvs().restoreAllMocks();
});
