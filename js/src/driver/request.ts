import type { RequestEffect } from '../agent/effect-types.js';
import { joined } from '../agent/files.js';
import { mergeHeaders } from '../agent/headers.js';
import type { Session } from '../agent/session.js';
import type { Settings } from '../agent/settings.js';
import { NO_BYTES } from '../engine/abi.js';
import type { Engine } from '../engine/engine.js';
import { messageOf } from '../errors.js';
import type { Endpoint } from '../types/endpoint.js';
import type { RunAgentInput } from '../types/options.js';
import type { TransportRequest, TransportSink } from '../types/transport.js';

/** One attempt at a request: it joins a transport to the core. */
export class Attempt implements TransportSink {
  private readonly id: number;
  private readonly agent: number;
  private readonly session: Session;
  private readonly engine: Engine;
  private phase: 'open' | 'ended' | 'aborted' = 'open';
  private abortTransport?: () => void;
  /** The first half of a character that a chunk of text ended in. */
  private half = '';

  constructor(id: number, session: Session, engine: Engine) {
    this.id = id;
    this.agent = session.id;
    this.session = session;
    this.engine = engine;
  }

  async start(effect: RequestEffect, pieces: string[], settings: Settings): Promise<void> {
    const { headers, unauthorized = false } = effect;
    let misused = false;
    try {
      const endpoint = settings.endpoint();
      const own = typeof endpoint.headers === 'function' ? await endpoint.headers({ unauthorized }) : endpoint.headers;
      if (this.phase !== 'open') return;
      const { credentials, transport = this.engine.driver.transport(endpoint) } = endpoint;
      misused = true;
      let request = effect.route ? routed(endpoint, effect) : plain(endpoint, pieces);
      if (endpoint.encode && !effect.route) request = await encoded(endpoint, joined(pieces), effect);
      misused = false;
      if (this.phase !== 'open') return;
      if (!request) return this.finish();
      const defaults = {
        ...(!request.method && { 'Content-Type': 'application/json' }),
        Accept: effect.route === 'history' ? 'application/json' : 'text/event-stream',
      };
      const abort = transport(
        { ...request, credentials, headers: own || headers ? mergeHeaders(defaults, own, headers) : defaults },
        this,
      );
      // What the transport reported before it returned may have ended the response.
      if ((this.phase as string) === 'aborted') abort();
      else this.abortTransport = abort;
    } catch (cause) {
      this.finish(misused ? `${effect.route ?? 'encode'} failed: ${messageOf(cause)}` : messageOf(cause), misused);
    }
  }

  readonly abort = (): void => {
    if (this.phase !== 'open') return;
    this.phase = 'aborted';
    this.abortTransport?.();
  };

  readonly head: TransportSink['head'] = (status, headers) => {
    if (!this.isHeard) return;
    const contentType = headers?.get('content-type');
    // What the core assumes anyway needs no command. An empty chunk still shows that the line is alive.
    if (status === 200 && contentType?.startsWith('text/event-stream')) this.session.feed(this.id, NO_BYTES);
    else this.session.answer({ do: 'head', id: this.id, status, contentType, retryAfter: headers?.get('retry-after') });
  };

  readonly chunk = (data: Uint8Array | string): void => {
    if (this.isHeard) this.session.feed(this.id, typeof data === 'string' ? this.wholeCharacters(data) : data);
  };

  readonly end = (): void => this.finish();

  readonly fail = (cause: unknown): void => this.finish(messageOf(cause));

  /** A cancellation outlives the core's agent that asked for it, and the next one has ids of its own. */
  private get isHeard(): boolean {
    return this.phase === 'open' && this.agent === this.session.id;
  }

  private wholeCharacters(piece: string): string {
    const text = this.half + piece;
    this.half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
    return text.slice(0, text.length - this.half.length);
  }

  private finish(error?: string, misused?: boolean): void {
    if (!this.isHeard) return;
    this.phase = 'ended';
    this.session.answer({ do: 'end', id: this.id, error, misused });
  }
}

type Target = Omit<TransportRequest, 'headers'>;

const asText = (body: unknown): string => (typeof body === 'string' ? body : JSON.stringify(body));

const plain = ({ url }: Endpoint, pieces: string[]): Target => ({
  url,
  body: joined(pieces),
  ...(pieces.length > 1 && { pieces }),
});

async function encoded({ url, encode }: Endpoint, body: string, { own: ownId }: RequestEffect): Promise<Target> {
  const request: RunAgentInput = JSON.parse(body);
  const seed = ownId === undefined ? 0 : [...request.messages.map(({ id }) => id), ownId].indexOf(ownId);
  const own = asText(await encode?.(request, { seed }));
  if (!own) throw new TypeError('It returned no body.');
  return { url, body: own };
}

function routed(endpoint: Endpoint, { route: name, about }: RequestEffect): Target | undefined {
  const routeFor = name === 'history' ? endpoint.history?.route : endpoint[name as 'cancel'];
  const route = routeFor?.(about as NonNullable<typeof about>);
  if (!route) return undefined;
  return route.body === undefined
    ? { url: route.url, method: 'GET', body: '' }
    : { ...route, body: asText(route.body) };
}
