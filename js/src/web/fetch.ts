import type { Endpoint } from '../types/endpoint.js';
import type { Transport } from '../types/transport.js';

// Ids may be any text, and fetch takes a header's value as bytes.
const ID_HEADERS = ['Last-Event-ID', 'X-Run-Id'];
const LARGE = 1_000_000;
const LEAVING_TIME = 2000;

/** Encoding a piece takes milliseconds, and all of them at once would block the page. */
async function blobOf(pieces: readonly string[]): Promise<Blob> {
  const blobs: Blob[] = [];
  for (const piece of pieces) {
    blobs.push(new Blob([piece]));
    if (piece.length > LARGE) await new Promise((resolve) => setTimeout(resolve));
  }
  return new Blob(blobs);
}

export function fetchTransport({ fetch: own }: Endpoint): Transport {
  return ({ url, method = 'POST', headers, body: text, pieces, credentials }, sink) => {
    for (const name of ID_HEADERS) {
      if (name in headers) headers[name] = String.fromCharCode(...new TextEncoder().encode(headers[name]));
    }
    const controller = new AbortController();
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
    // An injected fetch may ignore the signal.
    const cancel = (): void => void reader?.cancel().catch(() => {});
    const read = async (): Promise<void> => {
      // An app's own fetch is promised text.
      const body = pieces && !own && text.length > 4 * LARGE ? await blobOf(pieces) : text;
      if (controller.signal.aborted) return;
      const response = await (own ?? fetch)(url, {
        method,
        headers,
        body: method === 'POST' ? body : undefined,
        credentials,
        signal: controller.signal,
      });
      reader = response.body?.getReader();
      if (controller.signal.aborted) return cancel();
      sink.head(response.status, response.headers);
      while (reader) {
        const { done, value } = await reader.read();
        if (done) break;
        sink.chunk(value);
      }
    };
    // A page that is being left has its requests cut. It is gone before this would call its run failed.
    let leaving = false;
    const noteLeaving = (): void => {
      leaving = true;
    };
    globalThis.addEventListener?.('beforeunload', noteLeaving);
    read()
      .then(sink.end, (cause) => (leaving ? void setTimeout(sink.fail, LEAVING_TIME, cause) : sink.fail(cause)))
      .then(() => globalThis.removeEventListener?.('beforeunload', noteLeaving));
    return () => {
      controller.abort();
      cancel();
    };
  };
}
