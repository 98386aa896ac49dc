// Runs in the jsc shell, with the globals of e2e/miniprogram/support/jsc-host.js. It prints the times of job.json.
import { AgentBehavior, type AgentChatState, createAgent, createThreads, wxStorage } from 'agui-wasm/miniprogram';
import { play, type Stage } from '../conversation/scenes.js';

declare const wx: object;
declare function mount(behavior: unknown): { data: { agent: AgentChatState } };
declare function readFile(name: string): string;
declare function preciseTime(): number;
declare function quit(): void;

interface StorageCall {
  key: string;
  data: string;
  success(result: object): void;
  fail(cause: object): void;
}

const disk = new Map<string, string>();
Object.assign(wx, {
  onAppHide() {},
  offAppHide() {},
  getStorageInfo: ({ success }: StorageCall) => success({ keys: [...disk.keys()] }),
  getStorage: ({ key, success, fail }: StorageCall) =>
    disk.has(key) ? success({ data: disk.get(key) }) : fail({ errMsg: 'data not found' }),
  setStorage: ({ key, data, success }: StorageCall) => success(disk.set(key, data)),
  removeStorage: ({ key, success }: StorageCall) => success({ removed: disk.delete(key) }),
});

// The pauses between calls of setData are no work, so they are cut short.
const PAUSE = 100;
const wait = setTimeout;
Object.assign(globalThis, { setTimeout: (act: () => void, ms = 0) => wait(act, ms < PAUSE ? 0 : ms) });

let page: ReturnType<typeof mount>;

const stage: Stage = {
  createAgent,
  createThreads,
  storage: wxStorage,
  now: () => preciseTime() * 1000,
  show(agent) {
    page = mount(AgentBehavior(agent));
  },
  async shows(text) {
    while (page.data.agent.messages.at(-1)?.content !== text) await new Promise((resolve) => wait(resolve));
  },
};

play(stage, JSON.parse(readFile('job.json')))
  .then((times) => console.log(JSON.stringify(times)))
  .catch((cause) => console.error(`${cause}\n${cause.stack}`))
  .then(quit);
