// The driver is the part of the host that has work only once the binary runs. On the web it comes with that, after first paint.
export { instantiate } from '../engine/instance.js';
export { configurationOf } from './configuration.js';
export { Replies } from './replies.js';
export { Runner } from './runner.js';
export { shortened } from './shorten.js';
export { requestAside } from './side-request.js';
