import type { Config, TargetSettings } from '../core/settings.js';
import { namesTarget } from '../text/name-pattern.js';

const minus = (names: string[] = [], removed: string[] = []) => names.filter((name) => !removed.includes(name));

const overlay = (under: TargetSettings, over: TargetSettings): TargetSettings => ({
  ...under,
  ...over,
  subjects: [...minus(under.subjects, over.settings), ...(over.subjects ?? [])],
  settings: [...minus(under.settings, over.subjects), ...(over.settings ?? [])],
  samples: { ...under.samples, ...over.samples },
  env: { ...under.env, ...over.env },
  calls: [
    ...(under.calls ?? []),
    ...(over.calls ?? []).map((call) => ({ ...call, expect: call.expect ?? 'accepted' })),
  ],
});

/** Every entry that names the target, merged. Exact names override wildcards. */
export function settingsFor(config: Config, name: string): TargetSettings {
  return Object.entries(config.targets ?? {})
    .filter(([pattern]) => namesTarget(pattern, name))
    .sort(([a], [b]) => Number(b.includes('*')) - Number(a.includes('*')))
    .map(([, settings]) => settings)
    .reduce(overlay, {});
}
