/**
 * Real packages that come with firstcall, because input so often passes through them. Each is built into a script of
 * this name from this module, and takes the place of the imports that `covers` matches.
 */
export const LIBRARIES = {
  'zod-3': { module: './node_modules/zod/v3/index.js', covers: /^zod\/v3$/ },
  'zod-4': { module: './node_modules/zod/index.js', covers: /^zod(\/v4)?$/ },
  lodash: { module: 'lodash', covers: /^lodash(-es)?$/ },
  moment: { module: 'moment', covers: /^moment$/ },
  dayjs: { module: 'dayjs', covers: /^dayjs$/ },
  // Its stand-in serves for the empty pages, which is nearly all of them, and asks for this one for any other.
  'cheerio-parser': { module: 'cheerio/slim', covers: /^$/ },
};

export function libraryFor(specifier: string, majors: Record<string, number>): string | undefined {
  if (specifier === 'zod' && (majors.zod ?? 4) < 4) return 'zod-3';
  return Object.entries(LIBRARIES).find(([, { covers }]) => covers.test(specifier))?.[0];
}
