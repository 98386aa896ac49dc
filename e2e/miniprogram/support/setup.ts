// Does what a user does: installs the tarball into the example, runs "build npm", and starts the example server.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildNpm } from './build-npm.js';

const npm = (cwd: string, ...args: string[]): string =>
  execFileSync('npm', [...args, '--ignore-scripts', '--loglevel=error'], { cwd, encoding: 'utf8' });

function pack(work: string): string {
  const [{ filename }] = JSON.parse(npm('.', 'pack', '--json', '--pack-destination', work));
  return join(work, filename);
}

function buildProject(work: string, tarball: string): string {
  const project = join(work, 'project');
  cpSync('examples/miniprogram', project, {
    recursive: true,
    filter: (path) => !/node_modules|miniprogram_npm/.test(path),
  });
  cpSync('e2e/miniprogram/twins', join(project, 'twins'), { recursive: true });
  npm(project, 'pkg', 'set', `dependencies.agui-wasm=file:${tarball}`);
  npm(project, 'install', '--prefer-offline', '--no-audit', '--no-fund');
  npm(project, 'run', 'postinstall');
  buildNpm(project);
  // DevTools uploads none of it.
  rmSync(join(project, 'node_modules'), { recursive: true });
  return project;
}

function startServer(work: string): ChildProcess {
  const program = join(work, 'server');
  execFileSync('go', ['build', '-o', program, './examples/server']);
  return spawn(program, ['-addr', '127.0.0.1:0', '-pace', '3ms'], { stdio: ['ignore', 'pipe', 'inherit'] });
}

export default async function setup({ provide }: { provide(key: string, value: string): void }): Promise<() => void> {
  const work = mkdtempSync(join(tmpdir(), 'agui-miniprogram-'));
  const tarball = pack(work);
  provide('tarball', tarball);
  provide('project', buildProject(work, tarball));
  const server = startServer(work);
  const [endpoint] = await once(createInterface(server.stdout as NodeJS.ReadableStream), 'line');
  provide('endpoint', endpoint);
  return () => {
    server.kill();
    rmSync(work, { recursive: true });
  };
}
