// A stand-in for WeChat's stack of pages, each rendered from its built WXML by glass-easel.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Open, type RunScript, require } from '../../support/framework.js';

const { CurrentWindowBackendContext, Event: EaselEvent } = require('glass-easel');
const { MiniProgramEnv } = require('glass-easel-miniprogram-adapter');
const { TmplGroup } = require('glass-easel-template-compiler');

// uni-app expects an event's `detail` to be its own field, and glass-easel's inherits it.
const { wrapShadowedEvent } = EaselEvent.prototype;
EaselEvent.prototype.wrapShadowedEvent = function (...args: unknown[]): Open {
  return Object.assign(wrapShadowedEvent.apply(this, args), { detail: this.detail });
};

export const filesIn = (root: string): string[] =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => /\.\w+$/.test(path));

/** In one group, as Taro's templates import one another. */
function compileTemplates(root: string): Open {
  const group = new TmplGroup();
  for (const file of filesIn(root)) {
    const [, path, extension] = file.match(/^(.*)\.(wxml|wxs)$/) ?? [];
    if (path) group[extension === 'wxs' ? 'addScript' : 'addTmpl'](path, readFileSync(join(root, file), 'utf8'));
  }
  const compiled = new Function(`return ${group.getTmplGenObjectGroups()}`)();
  group.free();
  return compiled;
}

export interface Pages {
  /** What `getCurrentPages` returns. */
  instances(): Open[];
  dom(): HTMLElement;
  push(path: string): void;
  pop(): void;
}

export function createPages(root: string, run: RunScript): Pages {
  const groupList = compileTemplates(root);
  const environment = new MiniProgramEnv();
  const code = environment.createCodeSpace('', true);
  // uni-app puts its listeners on the instance.
  code.getComponentSpace().updateComponentOptions({ useMethodCallerListeners: true });
  const backend = environment.associateBackend(new CurrentWindowBackendContext());
  const registered = new Set<string>();
  const stack: Open[] = [];

  function register(path: string): void {
    if (registered.has(path)) return;
    registered.add(path);
    const config = JSON.parse(readFileSync(join(root, `${path}.json`), 'utf8'));
    for (const used of Object.values<string>(config.usingComponents ?? {})) register(posix.join(path, '..', used));
    code.addComponentStaticConfig(path, config);
    // `bindtap` without a colon works only on components, which WeChat's built-in tags are and these are not.
    code.addCompiledTemplate(path, { groupList, content: groupList[path], fallbackListenerOnNativeNode: true });
    code.componentEnv(path, (constructors) => run(path, constructors));
  }

  const dom = (): HTMLElement => stack.at(-1).getComponent().getBackendElement();
  return {
    instances: () => stack.map((page) => page.get()),
    dom,
    push(path) {
      register(path);
      stack.at(-1)?.get().onHide?.();
      const page = backend.createRoot('main', code, path);
      const self = Object.assign(page.get(), { route: path });
      stack.push(page);
      page.attach(document.body, document.body.appendChild(document.createElement('div')));
      self.onLoad?.({});
      self.onShow?.();
      // glass-easel leaves this lifetime to its host.
      page.getComponent().triggerLifetime('ready', []);
      self.onReady?.();
    },
    pop() {
      const element = dom();
      const page = stack.at(-1);
      page.get().onUnload?.();
      page.release();
      element.remove();
      stack.pop();
      stack.at(-1)?.get().onShow?.();
    },
  };
}
