import { type Agent, createAgent, createThreads } from 'agui-wasm';
import { indexedDBStorage } from 'agui-wasm/storage';
import { type Job, play } from '../../conversation/scenes.js';

declare global {
  var playScene: (job: Job) => Promise<number[]>;
}

function lastRow(): Element | null {
  let element = document.querySelector('main');
  while (element && !element.matches('article')) element = element.lastElementChild as HTMLElement;
  return element;
}

/** Makes a page, whose `show` renders each message as an `article`, play scenes. Their times include the layout. */
export function stageFor(show: (agent: Agent) => void): void {
  const shows = (text: string): Promise<void> =>
    new Promise((resolve) => {
      const observer = new MutationObserver(check);
      function check(): void {
        if (lastRow()?.textContent !== text) return;
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve();
      }
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      check();
    });
  const now = (): number => performance.now();
  globalThis.playScene = (job) =>
    play({ createAgent, createThreads, storage: indexedDBStorage, now, show, shows }, job);
}
