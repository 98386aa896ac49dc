// Builds the Taro and uni-app examples as a user would, with agui-wasm from the packed tarball.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';

export interface Example {
  /** Its folder in examples/. */
  name: string;
  /** For each platform, the npm script that builds for it, and the folder that this writes. */
  wechat: [script: string, output: string];
  h5: [script: string, output: string];
  webEntry: string;
  /** What the framework itself needs of the globals that the stripped context lacks. */
  globals: Record<string, unknown>;
}

// Vitest's NODE_ENV would decide between development and production builds.
const { NODE_ENV: _, ...inherited } = process.env;

async function run(cwd: string, program: string, ...args: string[]): Promise<void> {
  // CI turns off uni-app's update check, which also reports the build.
  const env = { ...inherited, CI: '1', npm_config_update_notifier: 'false', AGENT_URL: inject('endpoint') };
  try {
    await promisify(execFile)(program, args, { cwd, env });
  } catch (failure) {
    throw new Error(`${failure.message}\n${failure.stdout}`);
  }
}

/** Returns the folder of a copy of the example. Its other dependencies are links to the installed ones. */
export async function copyProject({ name }: Example): Promise<string> {
  const tarball = inject('tarball');
  const source = resolve('examples', name);
  const project = mkdtempSync(join(dirname(tarball), `${name}-`));
  cpSync(source, project, { recursive: true, filter: (path) => !/^(node_modules|dist|\.swc)$/.test(basename(path)) });
  mkdirSync(join(project, 'node_modules/agui-wasm'), { recursive: true });
  await run(project, 'tar', '-xzf', tarball, '-C', 'node_modules/agui-wasm', '--strip-components=1');
  for (const entry of readdirSync(join(source, 'node_modules'))) {
    if (/^(agui-wasm|\.cache|\.vite)$/.test(entry)) continue;
    symlinkSync(join(source, 'node_modules', entry), join(project, 'node_modules', entry));
  }
  return project;
}

export const npmRun = (project: string, script: string): Promise<void> => run(project, 'npm', 'run', script);

/** Returns the folder of the output. */
export async function build(project: string, [script, output]: Example['h5']): Promise<string> {
  await npmRun(project, script);
  return join(project, output);
}
