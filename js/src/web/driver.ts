export * from '../driver/index.js';
export { fetchTransport as transport } from './fetch.js';
