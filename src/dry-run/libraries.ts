/**
 * Real packages that come with firstcall, because input so often passes through them. Each is built into a script of
 * this name from this module, and takes the place of the imports that `covers` matches.
 */
export const LIBRARIES = {
  'zod-3': { module: 'zod/v3', covers: /^zod\/v3$/ },
  'zod-4': { module: 'zod', covers: /^zod(\/v4)?$/ },
  lodash: { module: 'lodash', covers: /^lodash(-es)?$/ },
  moment: { module: 'moment', covers: /^moment$/ },
  dayjs: { module: 'dayjs', covers: /^dayjs$/ },
};

export function libraryFor(specifier: string, majors: Record<string, number>): string | undefined {
  if (specifier === 'zod' && (majors.zod ?? 4) < 4) return 'zod-3';
  return Object.entries(LIBRARIES).find(([, { covers }]) => covers.test(specifier))?.[0];
}
