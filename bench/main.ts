// Bundled by esbuild with every package left external, so that no loader transforms the code that is timed.
import { printEnvironment } from './harness/environment.js';
import { options, type Section } from './harness/options.js';

const MODULES: Record<Section, () => Promise<{ run(): Promise<void> }>> = {
  peers: () => import('./sections/peers.js'),
  width: () => import('./sections/width.js'),
  scaling: () => import('./sections/scaling.js'),
  growth: () => import('./sections/growth.js'),
  limits: () => import('./sections/limits.js'),
  conversation: () => import('./sections/conversation.js'),
  size: () => import('./sections/size.js'),
  browser: () => import('./sections/browser.js'),
  storage: () => import('./sections/storage.js'),
  miniprogram: () => import('./sections/miniprogram.js'),
  go: () => import('./sections/go.js'),
};

printEnvironment();
for (const section of options.sections) {
  try {
    await (await MODULES[section]()).run();
  } catch (cause) {
    console.error(`The section "${section}" failed:`, cause);
    process.exitCode = 1;
  }
}
