import { describeExample } from './support/suite.js';

describeExample({
  name: 'uni-app',
  wechat: ['build:mp-weixin', 'dist/build/mp-weixin'],
  h5: ['build:h5', 'dist/build/h5'],
  webEntry: 'agui-wasm/vue',
  // Vue 3 is built on Proxy. WeChat gives every script an object named `global`.
  globals: { Proxy, global: {} },
});
