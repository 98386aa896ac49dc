// A stand-in for wx.request, over real HTTP on loopback.
import { request as httpRequest, type IncomingMessage } from 'node:http';
import type { Fault } from './faults.js';

interface Head {
  statusCode?: number;
  header: Record<string, string>;
}

interface RequestOptions {
  url: string;
  method?: string;
  header?: Record<string, string>;
  data?: string;
  timeout?: number;
  enableChunked?: boolean;
  responseType?: 'text' | 'arraybuffer';
  success?(response: Head & { data: ArrayBuffer | string }): void;
  fail?(error: { errMsg: string }): void;
}

interface RequestTask {
  abort(): void;
  onHeadersReceived(listener: (head: Head) => void): void;
  onChunkReceived(listener: (chunk: { data: ArrayBuffer | Uint8Array }) => void): void;
}

export interface Network {
  request(options: RequestOptions): RequestTask;
  /** Fails the requests under way, by default as five seconds in the background do. */
  interrupt(reason?: string): void;
  /** While set, a new request fails, as in the background. */
  isDenied: boolean;
  lastChunk?: Buffer;
}

const DEFAULT_TIMEOUT = 60_000;
const LATENESS = 30;
const TINY_CHUNK = 7;

export function createNetwork(faults: readonly Fault[] = []): Network {
  const has = (fault: Fault): boolean => faults.includes(fault);
  const underWay = new Set<(reason: string) => void>();

  const request = (options: RequestOptions): RequestTask => {
    let onHeaders: ((head: Head) => void) | undefined;
    let onChunk: ((chunk: { data: ArrayBuffer | Uint8Array }) => void) | undefined;
    let disconnect: (() => void) | undefined;
    const streams = options.enableChunked && !has('noChunks');

    const finish = (): boolean => {
      clearTimeout(deadline);
      disconnect?.();
      return underWay.delete(fail);
    };
    const fail = (reason: string): void => {
      if (finish()) setImmediate(() => options.fail?.({ errMsg: `request:fail ${reason}` }));
    };
    const dropped = (error: Error): void => (has('silentDrop') ? void finish() : fail(error.message));
    const timeout = (options.timeout ?? DEFAULT_TIMEOUT) / (has('totalTimeout') ? 1000 : 1);
    const deadline = setTimeout(fail, timeout, 'timeout').unref();
    underWay.add(fail);

    const deliver = (bytes: Buffer): void => {
      network.lastChunk = bytes;
      const size = has('tinyChunks') ? TINY_CHUNK : bytes.length;
      for (let at = 0; at < bytes.length; at += size) {
        const piece = bytes.subarray(at, at + size);
        // The view starts inside its buffer, which catches code that reads `data.buffer`.
        onChunk?.({ data: has('viewChunks') ? Buffer.concat([Buffer.from('x'), piece]).subarray(1) : bufferOf(piece) });
      }
    };
    const receive = (response: IncomingMessage): void => {
      const head = { statusCode: has('nanStatus') ? Number.NaN : response.statusCode, header: headerOf(response) };
      const chunks: Buffer[] = [];
      onHeaders?.(has('lateStatus') ? { header: head.header } : head);
      response.on('error', dropped);
      response.on('data', (bytes: Buffer) => {
        chunks.push(bytes);
        if (streams && has('lateChunks')) setTimeout(deliver, LATENESS, bytes);
        else if (streams) deliver(bytes);
      });
      response.on('end', () => {
        const withheld = streams && (has('emptyBodyInSuccess') || has('lateChunks'));
        const body = Buffer.concat(withheld ? [] : chunks);
        const data = options.responseType === 'arraybuffer' ? bufferOf(body) : body.toString();
        if (finish()) options.success?.({ ...head, data });
      });
    };

    if (network.isDenied) {
      fail('interrupted');
    } else if (options.url.startsWith('http://127.0.0.1:')) {
      const outgoing = httpRequest(options.url, { method: options.method, headers: options.header, agent: false });
      outgoing.on('response', receive).on('error', dropped).end(options.data);
      disconnect = () => outgoing.destroy();
    } else {
      fail('url not in domain list');
    }

    return {
      abort() {
        if (!has('deafAbort')) fail('abort');
      },
      onHeadersReceived(listener) {
        onHeaders = listener;
      },
      onChunkReceived(listener) {
        onChunk = listener;
      },
    };
  };

  const network: Network = {
    request,
    isDenied: false,
    interrupt(reason = 'interrupted') {
      for (const fail of underWay) fail(reason);
    },
  };
  return network;
}

function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}

/** Phones keep a server's capitals, so these have some too. */
function headerOf({ headers }: IncomingMessage): Record<string, string> {
  const capitalise = (name: string): string => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [capitalise(name), String(value)]));
}
