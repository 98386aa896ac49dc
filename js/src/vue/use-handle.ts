import {
  getCurrentInstance,
  getCurrentScope,
  type MaybeRefOrGetter,
  nextTick,
  onMounted,
  onScopeDispose,
  type Ref,
  type ShallowRef,
  shallowRef,
  toRef,
  toValue,
  watch,
} from 'vue';
import { type Handle, internalsOf, register } from '../agent/handle.js';
import { type Configurable, openDeclared, threadNamedBy, wrapped } from '../binding.js';
import type { Engine } from '../engine/engine.js';
import type { Agent } from '../types/agent.js';
import { peek, trackShown } from './shown.js';

export type Refs<Snapshot> = { readonly [Key in keyof Snapshot]: Readonly<ShallowRef<Snapshot[Key]>> };

/** Gives a handle whose listeners hear of some changes later, where a render for each would cost too much. */
export type Pacer = <Snapshot extends object, Methods, Options>(
  handle: Handle<Snapshot, Methods, Options>,
) => Handle<Snapshot, Methods, Options>;

export function onDispose(cleanUp: () => void): void {
  if (getCurrentScope()) onScopeDispose(cleanUp);
}

/** A handle's state as refs, and its methods, for as long as the current component or effect scope lasts. */
export function useHandle<Snapshot extends object, Methods extends Configurable<Options>, Options>(
  engine: Engine,
  open: (options: Options) => Handle<Snapshot, Methods, Options>,
  options: MaybeRefOrGetter<Options>,
  pacer: Pacer = (handle) => handle,
): Refs<Snapshot> & Methods {
  const handle = pacer(openDeclared(open, toValue(options)));
  // Props change one by one, so a change is only noted. It counts before the next render, read or call.
  const changes = shallowRef(0);
  // Every ref depends on this, or a computed value would keep the old thread for a watcher that runs before ours.
  const declaredThread = shallowRef(threadNamedBy(peek(() => toValue(options))));
  let changed = false;
  let noting = false;
  const refresh = (): void => {
    if (!changed || noting) return;
    changed = false;
    handle.replaceOptions(toValue(options));
  };
  const note = (declared: unknown): void => {
    changed = true;
    changes.value++;
    // This wakes the app's sync watchers, whose reads must not apply half of the props.
    noting = true;
    try {
      declaredThread.value = threadNamedBy(declared);
    } finally {
      noting = false;
    }
  };
  watch(() => peek(() => toValue(options)), note, { deep: true, flush: 'sync' });
  watch(changes, refresh);
  // The cells only trigger. Values come from one snapshot, so that a sync watcher sees no mix of two.
  let snapshot = handle.getState();
  const cells: Record<string, ShallowRef> = {};
  const refs: Record<string, Ref> = {};
  for (const [key, value] of Object.entries(snapshot)) {
    cells[key] = shallowRef(value);
    refs[key] = toRef(() => {
      refresh();
      for (const source of [declaredThread, cells[key]]) toValue(source);
      shown.read(key);
      return snapshot[key as keyof Snapshot];
    });
  }
  handle.subscribe((state) => {
    snapshot = state;
    for (const key in state) cells[key].value = state[key];
  });
  const shown = trackShown(handle, () => nextTick());
  const methods = wrapped(handle.methods, (call) => {
    refresh();
    return shown.after(call());
  });
  if ('send' in methods) register(methods.send as object, internalsOf(handle.methods as unknown as Agent));
  // Neither happens on a server. Vue would report a failed load if the hook returned its promise.
  if (getCurrentInstance()) onMounted(() => void handle.attach());
  else if (!engine.platform.isServer?.()) void handle.attach();
  onDispose(handle.detach);
  return { ...(refs as Refs<Snapshot>), ...methods };
}
