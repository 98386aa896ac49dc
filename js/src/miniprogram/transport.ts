import { messageOf } from '../errors.js';
import type { Endpoint } from '../types/endpoint.js';
import type { Transport, TransportSink } from '../types/transport.js';
import { noteCutOff, onReturn, whenOnline } from './background.js';
import { wxRequest } from './request.js';

const MINUTE = 60_000;
/** How near to a minute a request has to fail for that to count as the cause, whatever WeChat calls it. */
const NEAR = 2000;
const INTERRUPTED = /interrupted/;

/** `wx.request`, kept from starting in the background, with the cause and the remedy in its errors. */
export const transportFor =
  (endpoint: Endpoint): Transport =>
  (request, sink) => {
    let abort: (() => void) | undefined;
    // Time in the background is no silence of the server's.
    const stillThere = (): void => sink.head(undefined);
    const close = (): boolean => onReturn.delete(stillThere);
    onReturn.add(stillThere);

    whenOnline(() => {
      const startedAt = Date.now();
      const end = (): void => {
        close();
        sink.end();
      };
      const fail: TransportSink['fail'] = (cause) => {
        const said = messageOf(cause);
        if (close() && INTERRUPTED.test(said)) noteCutOff();
        sink.fail(said + explanation(said, Date.now() - startedAt, endpoint));
      };
      try {
        if (onReturn.has(stillThere)) abort = wxRequest(request, { head: sink.head, chunk: sink.chunk, end, fail });
      } catch (thrown) {
        fail(thrown);
      }
    });
    return () => {
      close();
      abort?.();
    };
  };

function explanation(said: string, lasted: number, { connect, resume }: Endpoint): string {
  const remedy =
    connect || resume ? '' : '. For the answer to go on by itself, give the endpoint "connect" or "resume"';
  if (said.includes('domain list'))
    return ". Add the server to the mini-program's request domains, or turn off the domain check in DevTools";
  if (INTERRUPTED.test(said)) return `. WeChat ends requests after five seconds in the background${remedy}`;
  if (/time[d_ ]*out|超时/i.test(said) || Math.abs(lasted - MINUTE) < NEAR)
    return `. WeChat may end a request after 60 s, however lively it is${remedy}`;
  return '';
}
