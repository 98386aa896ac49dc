import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { toChunks } from '../workloads/network.js';
import type { Workload } from '../workloads/workload.js';

export interface StaticFile {
  type: string;
  body: string | Uint8Array;
  /** Set if the body is compressed. */
  encoding?: 'br';
}

export interface Server {
  origin: string;
  close(): void;
}

/** Serves the files on loopback, and answers a POST with the workload's events, `paceMs` apart. */
export async function serve(work: Workload, paceMs: number, files: Record<string, StaticFile> = {}): Promise<Server> {
  const chunks = toChunks(work);
  const stream = async (response: ServerResponse): Promise<void> => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const chunk of chunks) {
      response.write(chunk);
      await sleep(paceMs);
    }
    response.end();
  };
  const server = createServer((request, response) => {
    const file = files[request.url ?? ''];
    if (request.method === 'POST')
      text(request).then(
        () => stream(response),
        () => response.destroy(),
      );
    else if (file)
      response
        .writeHead(200, { 'content-type': file.type, 'content-encoding': file.encoding ?? 'identity' })
        .end(file.body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
