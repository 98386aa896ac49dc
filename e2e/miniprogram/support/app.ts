// One launch of the example in a framework, on the stand-in device. The benchmark uses it too, so it has no vitest.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDevice, type Device } from '../../../js/test/miniprogram/support/device.js';
import type { Fault } from '../../../js/test/miniprogram/support/faults.js';
import { SetDataAudit } from '../../../js/test/miniprogram/support/set-data.js';
import { createNetwork } from '../../../js/test/miniprogram/support/wx-request.js';
import type { Disk } from '../../../js/test/miniprogram/support/wx-storage.js';
import type { Framework, Open, RenderedPage, RunScript } from './framework.js';
import { createWx, type Phone } from './wx.js';

export interface LaunchOptions {
  /** The folder of the built project. */
  project: string;
  /** Takes the place of the example's config.js. */
  endpoint?: string;
  faults?: Fault[];
  /** What an earlier launch has stored. */
  storage?: Disk;
}

export interface OpenPage extends RenderedPage {
  self: Open;
  /** Of the calls that write the SDK's keys. */
  audit: SetDataAudit;
}

export interface App {
  device: Device;
  phone: Phone;
  /** The page that shows. */
  top(): OpenPage;
  /** The size of each setData call of any page or component. */
  sent: number[];
  violations(): string[];
  setHidden(hidden: boolean): void;
  /** Ends the app without warning, and gives what it had stored by then. */
  kill(): Disk;
}

const files = new Map<string, Buffer>();

function readOnce(file: string): Buffer | undefined {
  if (!files.has(file) && existsSync(file)) files.set(file, readFileSync(file));
  return files.get(file);
}

/** A behavior that reports each instance, and each of its setData calls. */
function watching(onCreated: (self: Open) => void, onCall: (data: Open) => void): Open {
  function created(this: Open): void {
    onCreated(this);
    const setData = this.setData.bind(this);
    const value = (data: Open): void => {
      onCall(data);
      setData(data);
    };
    Object.defineProperty(this, 'setData', { value });
  }
  return { lifetimes: { created } };
}

/** The frameworks know a property's type by its constructor, and the stripped context has others. */
function withOwnTypes({ properties = {}, ...definition }: Open): Open {
  const own = Object.entries<Open>(properties).map(([name, property]) => [
    name,
    { ...structuredClone({ ...property, type: null }), type: (globalThis as Open)[(property.type ?? property).name] },
  ]);
  return { ...definition, properties: Object.fromEntries(own) };
}

function setHidden(page: OpenPage, hidden: boolean): void {
  page.audit.closed = hidden ? 'hidden' : undefined;
  page.pageLifetime(hidden ? 'hide' : 'show');
}

export function launch(framework: Framework, firstPage: string, options: LaunchOptions): App {
  const { project, endpoint, faults, storage = new Map() } = options;
  const stack: OpenPage[] = [];
  const audits: SetDataAudit[] = [];
  const sent: number[] = [];
  const top = (): OpenPage => stack[stack.length - 1];
  let runs = 0;

  const read = (path: string): Buffer | string | undefined =>
    path === '/config.js'
      ? `exports.endpoint = ${JSON.stringify(endpoint)};`
      : readOnce(join(project, path.replace(/#\d+/, '')));
  const { wx, phone } = createWx(storage);
  // The faults are those of a stream, so the login goes around them.
  const plain = createNetwork();
  wx.request = (request: Parameters<typeof plain.request>[0]) =>
    (request.enableChunked ? device.network : plain).request(request);
  wx.navigateTo = ({ url }: Open) =>
    setImmediate(() => {
      setHidden(top(), true);
      open(url);
    });
  wx.reLaunch = ({ url }: Open) =>
    setImmediate(() => {
      closePages();
      open(url);
    });
  const device = createDevice({ read, faults, wx, globals: { App() {}, console: { ...console, warn() {} } } });

  function open(url: string): void {
    const [page, query] = url.replace(/^\//, '').split('?');
    const audit = new SetDataAudit();
    let self: Open = {};
    const run: RunScript = (path, { Component, Page, Behavior }) => {
      const watcher = watching(
        (instance) => {
          if (path === page) self = instance;
        },
        (data) => {
          sent.push(Buffer.byteLength(JSON.stringify(data)));
          if (path === page && Object.keys(data).some((key) => /^(agent|stream)\b/.test(key))) audit.record(data);
        },
      );
      const watched = (definition: Open): Open => ({
        ...definition,
        behaviors: [Behavior(watcher), ...(definition.behaviors ?? [])],
      });
      Object.assign(device.globals, {
        Behavior,
        Component: (definition: Open) => Component(withOwnTypes(watched(definition))),
        Page: (definition: Open) => Page(watched(definition)),
      });
      // Each render needs the definitions anew, and the suffix makes the script run again. What it requires is shared.
      device.require(`/${path}#${runs++}`);
    };
    // WeChat leaves the values encoded.
    const rendered = framework(
      project,
      page,
      run,
      Object.fromEntries(query?.split('&').map((pair) => pair.split('=')) ?? []),
    );
    audits.push(audit);
    stack.push({ ...rendered, self, audit });
  }

  function closePages(): void {
    for (const page of stack.splice(0)) {
      page.close();
      page.audit.closed = 'detached';
    }
  }

  device.require('/app');
  open(firstPage);
  return {
    device,
    phone,
    top,
    sent,
    violations: () => audits.flatMap((audit) => audit.violations),
    setHidden: (hidden) => setHidden(top(), hidden),
    kill() {
      const left = new Map(storage);
      closePages();
      device.require<Open>('/lib/threads').threads.dispose();
      return left;
    },
  };
}
