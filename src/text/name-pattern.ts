export const withoutOwner = (name: string): string => name.slice(name.indexOf('/') + 1);

/** Whether a pattern with `*` names a target: by its whole name or the part after the owner, in any letter case. */
export function namesTarget(pattern: string, name: string): boolean {
  const [wanted, whole] = [pattern.toLowerCase(), name.toLowerCase()];
  const names = [whole, withoutOwner(whole)];
  if (!wanted.includes('*')) return names.includes(wanted);
  const parts = wanted.split(/\*+/).map(RegExp.escape);
  const expression = new RegExp(`^${parts.join('.*')}$`);
  return names.some((candidate) => expression.test(candidate));
}
