import { describeExample } from './support/suite.js';

describeExample({
  name: 'taro',
  wechat: ['build:weapp', 'dist/weapp'],
  h5: ['build:h5', 'dist/h5'],
  webEntry: 'agui-wasm/react',
  globals: {},
});
