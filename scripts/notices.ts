import { readdirSync, readFileSync } from 'node:fs';

const RECORDED_FROM = 'node_modules/@apify/actors-mcp-server';

/** The licences of the bundled packages, and of the server whose wording and sub-schemas are recorded. */
export function licenceNotices(bundledFiles: string[]): string {
  const folders = bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set([RECORDED_FROM, ...folders.sort()])].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const use = folder === RECORDED_FROM ? 'recorded wording and sub-schemas' : 'bundled code';
    return `${name} ${version} (${license}): ${use}\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').trim() : ''}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}
