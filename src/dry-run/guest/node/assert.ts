import { callHost, namedError, stringify } from '../host.js';

function ok(value: unknown, message: unknown = 'The expression evaluated to a falsy value'): void {
  if (!value)
    throw message instanceof Error ? message : namedError('AssertionError', String(message), { code: 'ERR_ASSERTION' });
}

const comparing = (test: (a: unknown, b: unknown) => boolean) => (a: unknown, b: unknown, message?: unknown) =>
  ok(test(a, b), message ?? `Unexpected values: ${stringify(a)} and ${stringify(b)}`);

export function assert() {
  const methods = {
    ok,
    fail: (message?: unknown) => ok(false, message),
    strictEqual: comparing(Object.is),
    notStrictEqual: comparing((a, b) => !Object.is(a, b)),
    deepStrictEqual: comparing((a, b) => callHost('isDeepEqual', stringify([a, b]))),
    match: comparing((text, pattern) => (pattern as RegExp).test(String(text))),
  };
  const module = Object.assign((value: unknown, message?: unknown) => ok(value, message), methods);
  return Object.assign(module, { strict: module });
}
