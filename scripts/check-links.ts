// Fails on a link to a file or heading that is not there, or from the manual to a file that is not in the tarball.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { listPages } from './markdown.js';

const proseOf = (page: string): string => readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

/** As GitHub names them. */
const anchorsOf = (page: string): string[] =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const { files }: { files: string[] } = JSON.parse(readFileSync('package.json', 'utf8'));
const isPacked = (path: string): boolean => files.includes(path.split('/')[0]);

function faultOf(page: string, link: string): string | undefined {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(page, '..', path) : page;
  if (!existsSync(target)) return 'there is no such file';
  if (isPacked(page) && !isPacked(target)) return 'the tarball does not have it';
  if (anchor && !anchorsOf(target).includes(anchor)) return 'there is no such heading';
  return undefined;
}

const examples = execFileSync('git', ['ls-files', 'examples/*.md'], { encoding: 'utf8' }).trim().split('\n');
let count = 0;
for (const page of [...listPages(), ...examples]) {
  for (const [, link] of proseOf(page)
    .replace(/`.*?`/g, '')
    .matchAll(/\]\((?!https?:)([^)]+)\)/g)) {
    const fault = faultOf(page, link);
    count++;
    if (!fault) continue;
    console.error(`${page}: ${link}: ${fault}`);
    process.exitCode = 1;
  }
}
console.log(`Checked ${count} links.`);
