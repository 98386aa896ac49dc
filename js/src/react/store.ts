import type { Handle } from '../agent/handle.js';
import { peeking, type Subscriber } from '../agent/outlet.js';
import { isUrgent, urgently } from '../agent/urgency.js';
import { wrapped } from '../binding.js';
import type { Message } from '../types/messages.js';
import { pace } from '../views/pace.js';
import type { Source } from './reader.js';

/** A render that suspends, or that a test holds back, must not hold a run for good. */
const LONGEST_RENDER = 500;

/** Its state is a moment behind while an answer streams. */
export interface ReactStore<Snapshot, Methods, Options> extends Source<Snapshot> {
  readonly methods: Methods;
  /** What the server rendered, whatever has happened since. */
  getServerSnapshot(): Snapshot;
  /** For one listener. The agent lives for as long as it listens. */
  subscribe(listener: () => void): () => void;
  /** What a render with those options shows in place of the snapshot, as they name another thread. */
  preview?(options: Options): Snapshot | undefined;
  /** Notes a render that is being committed. It may not update anything yet. */
  declare?(options: Options, rendered: Snapshot): void;
  commit?(): void;
}

/** A subscriber that paces what streams in, and calls `show` at once for everything else. */
export const paced = (show: () => void): Subscriber<{ status: string }> =>
  peeking(({ status }) => pace(show, isUrgent || status !== 'loading'));

/** Ties a handle to the life and the renders of one component. */
export function createStore<Snapshot extends { status: string; messages?: Message[] }, Methods extends object, Options>(
  handle: Handle<Snapshot, Methods, Options>,
  rerender: (then: () => void) => void,
): ReactStore<Snapshot, Methods, Options> {
  const initial = handle.getState();
  let shown = initial;
  let notify: (() => void) | undefined;
  let detached = false;
  let rendered = initial;
  let declared: Options | undefined;

  handle.subscribe(
    paced(() => {
      shown = handle.getState();
      notify?.();
    }),
  );

  handle.view.messages = () => rendered.messages;
  handle.view.rendered = () =>
    new Promise<void>((resolve) => {
      const limit = setTimeout(resolve, LONGEST_RENDER);
      rerender(() => {
        clearTimeout(limit);
        resolve();
      });
    });

  const commitOptions = (): void => {
    const options = declared;
    declared = undefined;
    if (options) handle.replaceOptions(options);
  };
  const methods = wrapped(handle.methods, (call) =>
    urgently(() => {
      // A child's effects run before those of the hook's own component.
      commitOptions();
      const result = call();
      // React renders in a microtask. One more step puts the caller behind it.
      return result instanceof Promise ? result.then((status) => status) : result;
    }),
  );

  const attach = (): void => {
    detached = false;
    void handle.attach();
  };
  return {
    methods,
    preview: handle.previewOptions,
    getState: () => shown,
    getServerSnapshot: () => initial,
    subscribe(listener) {
      notify = listener;
      attach();
      return () => {
        notify = undefined;
        // StrictMode subscribes again at once, and a run that a mount effect began must survive that.
        void Promise.resolve().then(() => {
          if (notify) return;
          detached = true;
          handle.detach();
        });
      };
    },
    declare(options, snapshot) {
      declared = options;
      rendered = snapshot;
    },
    commit() {
      commitOptions();
      // An <Activity> is showing again, and its children's effects run before `subscribe` does.
      if (detached) attach();
    },
  };
}
