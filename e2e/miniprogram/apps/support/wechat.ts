// A build for WeChat, running on the stand-in device for the length of one test. It is not a phone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { createDevice, type Device } from '../../../../js/test/miniprogram/support/device.js';
import type { Constructors, Open } from '../../support/framework.js';
import type { Chat } from './chat.js';
import { createPages, filesIn } from './pages.js';
import type { Example } from './projects.js';

export interface WechatChat extends Chat {
  device: Device;
  /** When each `setData` was called. */
  updates: number[];
}

const SCREEN = { screenWidth: 390, screenHeight: 844, windowWidth: 390, windowHeight: 844, pixelRatio: 3 };
const SYSTEM = { ...SCREEN, platform: 'stand-in', system: 'Node 20', model: '', brand: '', language: 'zh_CN' };

/** glass-easel's remark on a template of uni-app, which renders once before it has any data. */
const NO_LIST_YET = 'The for-list data is neither Array nor Object, got type "undefined".';

const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** The test fails if anything is logged as an error or a warning. */
export function openInWechat({ globals }: Example, root: string, { without = '' } = {}): WechatChat {
  const kept = filesIn(root).filter((path) => `/${path}` !== without);
  const files = new Map(kept.map((path) => [`/${path}`, readFileSync(join(root, path))]));
  const requests: Chat['requests'] = [];
  const updates: number[] = [];
  const logged = [vi.spyOn(console, 'error'), vi.spyOn(console, 'warn').mockReturnValue()];
  let app: Open;
  let constructors: Constructors;

  const device = createDevice({
    read: (path) => files.get(path),
    wx: {
      request(options: Open) {
        const record = { body: JSON.parse(options.data), aborted: false };
        requests.push(record);
        const task = device.network.request(options as never);
        const abort = (): void => {
          record.aborted = true;
          task.abort();
        };
        return { ...task, abort };
      },
      navigateTo: ({ url }: Open) => void setImmediate(() => pages.push(url.replace(/^\/|\?.*/g, ''))),
      canIUse: () => true,
      getSystemInfoSync: () => SYSTEM,
      getWindowInfo: () => SCREEN,
      getDeviceInfo: () => SYSTEM,
      getAppBaseInfo: () => SYSTEM,
      getLaunchOptionsSync: () => ({ query: {} }),
    },
    globals: {
      App(definition: Open) {
        app = definition;
      },
      // uni-app wraps these once, as the app starts, while glass-easel gives others for each file.
      Page: (definition: Open) => constructors.Page(definition),
      Component: (definition: Open) => constructors.Component(definition),
      Behavior: (definition: Open) => constructors.Behavior(definition),
      getApp: () => app,
      getCurrentPages: () => pages.instances(),
    },
  });
  Object.assign(device.globals, globals);

  const pages = createPages(root, (path, { Component, Page, Behavior }) => {
    // glass-easel keeps the objects that it is given, where WeChat sends copies to another thread.
    function created(this: Open): void {
      const setData = this.setData.bind(this);
      const value = (data: Open, done?: () => void): void => {
        updates.push(Date.now());
        setData(copy(data), done);
      };
      Object.defineProperty(this, 'setData', { value });
    }
    const watched = (definition: Open): Open => ({
      ...definition,
      behaviors: [Behavior({ lifetimes: { created } }), ...(definition.behaviors ?? [])],
    });
    constructors = {
      Behavior,
      Component: (definition) => Component(withOwnTypes(watched(definition))),
      Page: (definition) => Page(watched(definition)),
    };
    device.require(`/${path}`);
  });

  onTestFinished(async () => {
    while (pages.instances().length) pages.pop();
    // Long enough for a held-back token to reach a page that has gone.
    await new Promise((resolve) => setTimeout(resolve, 200));
    const calls = logged.flatMap((spy) => spy.mock.calls).filter(([text]) => text !== NO_LIST_YET);
    vi.restoreAllMocks();
    expect(calls).toEqual([]);
  });

  device.require('/app');
  const [home] = JSON.parse(String(files.get('/app.json'))).pages;
  app.onLaunch?.({ path: home, query: {} });
  app.onShow?.({ path: home, query: {} });
  pages.push(home);

  async function fire(tag: string, label: string, name: string, detail: object): Promise<void> {
    const find = () => [...pages.dom().querySelectorAll(tag)].find(({ textContent }) => textContent === label);
    await expect.poll(find, { message: `<${tag}>${label}` }).toBeDefined();
    find().__wxElement.triggerEvent(name, detail, { bubbles: true });
  }
  return {
    device,
    requests,
    updates,
    text: async () => pages.dom().textContent,
    tap: (label) => fire('button', label, 'tap', {}),
    type: (value) => fire('input', '', 'input', { value }),
    back: async () => pages.pop(),
  };
}

/** glass-easel knows a property's type by its constructor, and the stripped context has others. */
function withOwnTypes({ properties = {}, ...definition }: Open): Open {
  const own = Object.entries<Open>(properties).map(([name, property]) => {
    const full = property && typeof property === 'object' ? property : { type: property };
    return [name, { ...full, type: full.type && globalThis[full.type.name] }];
  });
  return { ...definition, properties: Object.fromEntries(own) };
}
