import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

test('imports run the way that docs/code.md says', () => {
  const firstCells = readFileSync('docs/code.md', 'utf8').match(/^\| `(src|probes)[^|]*/gm);
  const parts = firstCells.flatMap((cell) => cell.match(/[\w/.-]+/g)).map((part) => part.replace('.ts', ''));
  const rankOf = (file) => parts.findLastIndex((part) => file.startsWith(`${part}/`) || file.startsWith(`${part}.`));
  const backwards = globSync(['src/**/*.ts', 'probes/*.ts'], { ignore: 'src/generated' }).flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, path]) => posix.join(posix.dirname(file), path))
      .filter((imported) => rankOf(imported) < 0 || rankOf(imported) > rankOf(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(backwards).toEqual([]);
});
