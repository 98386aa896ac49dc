import { useEffect, useInsertionEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { useCommitEffect } from './commit-effect.js';
import { createReader } from './reader.js';
import type { ReactStore } from './store.js';

/** For a result of `useStore` that shows a thread which its agent has yet to open, the state of that thread. */
export const previews = new WeakMap<object, object | undefined>();

export function useStore<Snapshot extends object, Methods, Options>(
  create: (rerender: (then: () => void) => void) => ReactStore<Snapshot, Methods, Options>,
  options: Options,
): Snapshot & Methods {
  // An ordinary update, so React renders it together with those that a handler has just made.
  const [awaited, setAwaited] = useState<[() => void]>();
  // Each observed agent has its own store, so a method from an old render never acts on the next thread.
  const { observes } = Object(options) as { observes?: unknown };
  const slotFor = () => {
    const store = create((then) => setAwaited([then]));
    return { observes, store, reader: createReader(store) };
  };
  let [slot, setSlot] = useState(slotFor);
  if (slot.observes !== observes) {
    slot = slotFor();
    setSlot(slot);
  }
  const { store, reader } = slot;
  const current = useSyncExternalStore(store.subscribe, reader.getSnapshot, store.getServerSnapshot);
  const preview = store.preview?.(options);
  const snapshot = preview ?? current;
  useInsertionEffect(() => store.declare?.(options, snapshot));
  useCommitEffect(() => store.commit?.());
  useEffect(() => awaited?.[0](), [awaited]);
  const result = useMemo(() => reader.expose(snapshot, { ...store.methods }), [snapshot, store, reader]);
  previews.set(result, preview);
  return result;
}
