import { callHost, globals, optionsIn } from '../host.js';
import { withGaps } from '../unknown.js';

const METHODS = ['format', 'formatToParts', 'resolvedOptions', 'compare', 'select', 'of'];
const CLASSES = [
  'DateTimeFormat',
  'NumberFormat',
  'Collator',
  'PluralRules',
  'DisplayNames',
  'ListFormat',
  'RelativeTimeFormat',
];

/** QuickJS has no Intl, so the host's is used, in the platform's locale and time zone. */
export function installIntl(): void {
  const classOf = (name: string) =>
    function Formatter(locale?: string, options?: object) {
      const call = (method: string, args: unknown[]) =>
        callHost('intl', name, locale, optionsIn(options), method, args);
      const plain = (args: unknown[]) => (name === 'DateTimeFormat' ? [Number(args[0] ?? Date.now())] : args);
      // A locale or time zone that does not exist is refused here, as in Node.
      if (locale || options) call('resolvedOptions', []);
      const methods = METHODS.map((method) => [method, (...args: unknown[]) => call(method, plain(args))]);
      return withGaps(`Intl.${name}`, Object.fromEntries(methods));
    };
  globals.Intl = withGaps('Intl', Object.fromEntries(CLASSES.map((name) => [name, classOf(name)])));

  for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const) {
    Date.prototype[method] = function (this: Date, locale?: unknown, options?: unknown) {
      return callHost('formatDate', String(this.getTime()), method, locale as string, optionsIn(options));
    };
  }
  Number.prototype.toLocaleString = function (this: number, locale?: unknown, options?: unknown) {
    return String(callHost('intl', 'NumberFormat', locale as string, optionsIn(options), 'format', [String(this)]));
  };
}
