import type { Transport } from '../types/transport.js';

interface Head {
  statusCode?: number;
  header?: Record<string, unknown>;
}

interface RequestTask {
  abort(): void;
  onHeadersReceived(listener: (head: Head) => void): void;
  /** Absent before base library 2.20.2, where the whole body comes at the end. */
  onChunkReceived?(listener: (chunk: { data: ArrayBuffer | Uint8Array }) => void): void;
}

declare const wx: {
  request(options: {
    success(response: Head & { data?: ArrayBuffer | Uint8Array | string }): void;
    fail(cause: unknown): void;
    [option: string]: unknown;
  }): RequestTask;
};

// WeChat's default of a minute counts the whole response, however lively. The core's idle timeout stands in for it.
const TOTAL_TIMEOUT = 24 * 60 * 60 * 1000;
/** The last chunks may come after `success` or `fail`, so the end is reported after this long without one. */
const LINGER = 200;

/** One `wx.request`, with the differences between devices evened out. */
export const wxRequest: Transport = ({ url, method = 'POST', headers, body }, sink) => {
  let open = true;
  let streamed = false;
  let conclude: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const linger = (conclusion = conclude): void => {
    conclude = conclusion;
    clearTimeout(timer);
    if (open && conclusion) timer = setTimeout(conclusion, LINGER);
  };
  // The status is missing from the first report in DevTools, and NaN on a Mac.
  const head = ({ statusCode, header }: Head): void =>
    sink.head(statusCode || undefined, { get: (name) => headerValue(header ?? {}, name) });

  const task = wx.request({
    url,
    method,
    header: headers,
    data: body,
    enableChunked: true,
    responseType: 'arraybuffer',
    dataType: 'text',
    timeout: TOTAL_TIMEOUT,
    success(response) {
      head(response);
      const { data = '' } = response;
      const whole = streamed ? '' : typeof data === 'string' ? data : new Uint8Array(data);
      if (!whole.length) return linger(sink.end);
      // On a PC there may be no chunks.
      sink.chunk(whole);
      sink.end();
    },
    fail: (cause) => linger(() => sink.fail(cause)),
  });
  task.onHeadersReceived(head);
  task.onChunkReceived?.(({ data }) => {
    streamed = true;
    sink.chunk(new Uint8Array(data));
    linger();
  });

  return () => {
    open = false;
    clearTimeout(timer);
    task.abort();
  };
};

function headerValue(header: Record<string, unknown>, name: string): string | undefined {
  const spelling = Object.keys(header).find((key) => key.toLowerCase() === name.toLowerCase());
  return spelling && String(header[spelling]);
}
