import { type Fn, namedError, type Options } from '../host.js';
import type { Request } from './requests.js';

export function createRouter() {
  const handlers = new Map<unknown, Fn>();
  const middleware: Fn[] = [];
  const DEFAULT = Symbol('default');

  function getHandler(label: unknown): Fn {
    const handler = handlers.get(label) ?? handlers.get(DEFAULT);
    if (handler) return handler;
    throw namedError(
      'MissingRouteError',
      `Route not found for label '${String(label)}'. You must set up a route for this label or a default route.`,
      { isCritical: true },
    );
  }

  async function route(context: Options) {
    for (const step of middleware) await step(context);
    return getHandler((context.request as Request).label)(context);
  }

  return Object.assign(route, {
    getHandler,
    addHandler: (label: unknown, handler: Fn) => void handlers.set(label, handler),
    addDefaultHandler: (handler: Fn) => void handlers.set(DEFAULT, handler),
    use: (step: Fn) => void middleware.push(step),
  });
}
