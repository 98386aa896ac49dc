import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify, stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';

// Vitest's NODE_ENV would decide between the bundlers' development and production modes.
const { NODE_ENV: _, ...inherited } = process.env;
const environment = { ...inherited, NEXT_TELEMETRY_DISABLED: '1' };

/** Runs a command to its end, and resolves with what it printed. */
export async function run(cwd, [program, ...args], env = {}) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...environment, ...env } })).stdout;
  } catch (failure) {
    throw new Error(`${failure.message}\n${failure.stdout}`);
  }
}

/** Keeps a server running until the test ends or `signal` aborts, and resolves with the address that it prints. */
export function start(cwd, [program, ...args], signal) {
  const server = spawn(program, args, { cwd, env: environment, detached: true });
  const exited = once(server, 'exit');
  const end = async () => {
    if (server.exitCode === null && !server.signalCode) process.kill(-server.pid, 'SIGKILL');
    await exited;
  };
  onTestFinished(end);
  signal?.addEventListener('abort', end);
  return new Promise((resolve, reject) => {
    let printed = '';
    const read = (chunk) => {
      printed += chunk;
      const address = stripVTControlCharacters(printed).match(/(http:\/\/(?:127\.0\.0\.1|localhost):\d+)\D/);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(printed)), reject);
  });
}
