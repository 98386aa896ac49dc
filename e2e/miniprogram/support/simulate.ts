// miniprogram-simulate: WeChat's older framework, exparser, with templates from the official compiler.
import { join, relative } from 'node:path';
import { type Framework, type Open, RICH_TEXT, require } from './framework.js';

const simulate = require('miniprogram-simulate');
const utilities = require('miniprogram-simulate/src/utils');
const globals = globalThis as Open;

simulate.load({ id: 'rich-text', tagName: 'wx-rich-text', ...RICH_TEXT });

const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

// It checks types by prototype, so objects from another context have to be copied.
const fromAnotherContext = simulate.behavior({
  lifetimes: {
    created(this: Open) {
      const { setData } = this;
      this.setData = (data: Open) => setData(copy(data));
    },
  },
});

const adopt = ({ data = {}, ...rest }: Open): Open => ({ ...rest, data: copy(data) });

function Component(definition: Open): void {
  globals.Component(adopt({ ...definition, behaviors: [fromAnotherContext, ...(definition.behaviors ?? [])] }));
}

/** It has no `Page`, so a page becomes the component that WeChat would make of it. */
function Page({ data, behaviors, ...methods }: Open): void {
  Component({ data, behaviors, methods });
}

export const miniprogramSimulate: Framework = (root, page, run, query = {}) => {
  const Behavior = (definition: Open): unknown => globals.Behavior(adopt(definition));
  utilities.runJs = (file: string) => run(relative(root, file), { Component, Page, Behavior });
  const component = simulate.render(simulate.load(join(root, page), { rootPath: root }));
  component.attach(document.body);
  component.instance.onLoad?.(query);
  return {
    dom: component.dom,
    pageLifetime: (name) => component.triggerPageLifeTime(name),
    close() {
      component.instance.onUnload?.();
      component.detach();
    },
  };
};
