// Type-checks each ts and tsx block of the manual, as a module of its own, against the built package.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { blocksOf, listPages, patched } from './markdown.js';

const FOLDER = 'build/snippets';

rmSync(FOLDER, { recursive: true, force: true });
const entries: string[] = [];
for (const page of listPages()) {
  // The files that the page has named so far, which a later block may import or change.
  const named = new Map<string, string>();
  for (const { language, code, line, file } of blocksOf(readFileSync(page, 'utf8'))) {
    const extension = (file ?? language).split('.').at(-1);
    if (extension !== 'ts' && extension !== 'tsx') continue;
    const text = file && language === 'diff' ? patched(named.get(file) ?? '', code) : code;
    if (file) named.set(file, text);
    const folder = `${FOLDER}/${page}/${line}`;
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of named) writeFileSync(`${folder}/${name}`, content);
    // The padding makes the line numbers of errors those of the page.
    writeFileSync(`${folder}/block.${extension}`, `${'\n'.repeat(line)}${text}export {};\n`);
    entries.push(`${page}/${line}/block.${extension}`);
  }
}

const compilerOptions = {
  target: 'ES2022',
  lib: ['ES2023', 'DOM', 'DOM.Iterable'],
  module: 'Preserve',
  jsx: 'react-jsx',
  types: ['node'],
  paths: {
    '@assistant-ui/*': ['../../e2e/recipes/node_modules/@assistant-ui/*'],
    '@testing-library/*': ['../../e2e/recipes/node_modules/@testing-library/*'],
  },
  noUnusedLocals: false,
  noUnusedParameters: false,
};
const config = { extends: '../../tsconfig.json', compilerOptions, files: entries, include: [] };
writeFileSync(`${FOLDER}/tsconfig.json`, JSON.stringify(config));
const { status, stdout } = spawnSync('node_modules/.bin/tsc', ['-p', FOLDER], { encoding: 'utf8' });
console.log(
  `${stdout.replace(/^build\/snippets\/(.*\.md)\/\d+\/block\.tsx?/gm, '$1')}Checked ${entries.length} snippets.`,
);
process.exitCode = status ?? 1;
