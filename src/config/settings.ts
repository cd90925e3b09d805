import type { Config, TargetSettings } from '../contracts/settings.js';

/** Whether a config's pattern names a target: by its whole name or the part after the owner, in any letter case. */
export function namesTarget(pattern: string, name: string): boolean {
  const [wanted, whole] = [pattern.toLowerCase(), name.toLowerCase()];
  const names = [whole, whole.slice(whole.indexOf('/') + 1)];
  if (!wanted.includes('*')) return names.includes(wanted);
  const parts = wanted.split(/\*+/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  const expression = new RegExp(`^${parts.join('.*')}$`);
  return names.some((candidate) => expression.test(candidate));
}

const minus = (names: string[] = [], removed: string[] = []) => names.filter((name) => !removed.includes(name));

const overlay = (under: TargetSettings, over: TargetSettings): TargetSettings => ({
  ...under,
  ...over,
  subjects: [...minus(under.subjects, over.settings), ...(over.subjects ?? [])],
  settings: [...minus(under.settings, over.subjects), ...(over.settings ?? [])],
  samples: { ...under.samples, ...over.samples },
  calls: [...(under.calls ?? []), ...(over.calls ?? [])],
});

/** Every entry that names the target, merged. Exact names override wildcards. */
export function settingsFor(config: Config, name: string): TargetSettings {
  return Object.entries(config.targets ?? {})
    .filter(([pattern]) => namesTarget(pattern, name))
    .sort(([a], [b]) => Number(b.includes('*')) - Number(a.includes('*')))
    .map(([, settings]) => settings)
    .reduce(overlay, {});
}
