// glass-easel: WeChat's newer framework.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Constructors, type Framework, RICH_TEXT, require } from './framework.js';

const { CurrentWindowBackendContext } = require('glass-easel');
const { MiniProgramEnv } = require('glass-easel-miniprogram-adapter');
const { TmplGroup } = require('glass-easel-template-compiler');

/** Compiles the template at `path`, with those that it imports. */
function compile(path: string, read: (path: string) => string): object {
  const group = new TmplGroup();
  const add = (each: string): void => {
    group.addTmpl(each, read(each));
    for (const imported of group.getDirectDependencies(each)) add(imported);
  };
  add(path);
  const groupList = new Function(`return ${group.getTmplGenObjectGroups()}`)();
  group.free();
  return { groupList, content: groupList[path] };
}

export const glassEasel: Framework = (root, page, run, query = {}) => {
  const environment = new MiniProgramEnv();
  const code = environment.createCodeSpace('', true);
  const space = code.getComponentSpace();
  const richText = space.defineComponent({ ...RICH_TEXT, template: compile('rich-text', () => RICH_TEXT.template) });
  space.setGlobalUsingComponent('rich-text', richText);

  const read = (path: string, extension: string): string => readFileSync(join(root, `${path}.${extension}`), 'utf8');
  const register = (path: string): void => {
    const config = JSON.parse(read(path, 'json'));
    for (const used of Object.values<string>(config.usingComponents)) register(posix.join(path, '..', used));
    code.addComponentStaticConfig(path, config);
    code.addCompiledTemplate(
      path,
      compile(path, (each) => read(each, 'wxml')),
    );
    code.componentEnv(path, (constructors: Constructors) => run(path, constructors));
  };
  register(page);

  const rendered = environment.associateBackend(new CurrentWindowBackendContext()).createRoot('main', code, page);
  const component = rendered.getComponent();
  const dom = component.getBackendElement();
  rendered.attach(document.body, document.body.appendChild(document.createElement('div')));
  rendered.get().onLoad?.(query);
  return {
    dom,
    pageLifetime: (name) => component.triggerPageLifetime(name, []),
    close() {
      rendered.get().onUnload?.();
      rendered.release();
      dom.remove();
    },
  };
};
