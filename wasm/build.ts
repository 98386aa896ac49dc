// Builds build/agui.wasm. With --debug, stack traces keep their line numbers and profiles their function names.
import { renameSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { link } from './link.js';
import { postlink } from './postlink.js';

const { values } = parseArgs({
  options: { debug: { type: 'boolean', default: false }, out: { type: 'string', default: 'build/agui.wasm' } },
});

const binary = postlink(link('./wasm', 'build'), { debug: values.debug });
writeFileSync(`${values.out}.partial`, binary);
renameSync(`${values.out}.partial`, values.out);
