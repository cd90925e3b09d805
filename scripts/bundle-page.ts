// Bundles the HTML report's script and styles into text that the report can hold inline.
import { build } from 'esbuild';
import { writeGenerated } from './generated.js';

async function bundled(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`src/report/html/client/${entry}`],
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
  });
  return JSON.stringify(outputFiles[0]?.text.trim());
}

writeGenerated(
  'page.ts',
  `export const script: string = ${await bundled('main.ts')};\nexport const style: string = ${await bundled('page.css')};\n`,
);
