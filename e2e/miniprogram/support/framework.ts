import { createRequire } from 'node:module';

// biome-ignore lint/suspicious/noExplicitAny: definitions, instances and the frameworks are open objects.
export type Open = Record<string, any>;

export type Constructors = Record<'Component' | 'Page' | 'Behavior', (definition: Open) => unknown>;

/** Runs the script of a page or component, named by its path from the root without an extension. */
export type RunScript = (path: string, constructors: Constructors) => void;

export interface RenderedPage {
  dom: HTMLElement;
  pageLifetime(name: 'show' | 'hide'): void;
  close(): void;
}

/** Renders one page of the project in the folder `root`, and gives `query` to its `onLoad`. */
export type Framework = (root: string, page: string, run: RunScript, query?: Open) => RenderedPage;

/** Neither framework has the built-in rich-text. This one shows its HTML as text, for tests to parse. */
export const RICH_TEXT = { properties: { nodes: String, userSelect: Boolean }, template: '{{nodes}}' };

/** Loads a package of this folder. Both frameworks need the DOM's globals by then. */
export const require = createRequire(import.meta.url);

const { window } = new (require('jsdom').JSDOM)('<!doctype html><body></body>', { pretendToBeVisual: true });
for (const name of ['window', 'document', 'Event', 'CustomEvent', 'TouchEvent', 'Element', 'HTMLElement', 'Node']) {
  Object.assign(globalThis, { [name]: window[name] });
}
