import { read, write } from '@protobufjs/utf8';
import * as driver from '../driver/index.js';
import { Engine } from '../engine/engine.js';
import { messageOf } from '../errors.js';
import { plainUuid } from '../ids.js';
import { Persistence } from '../threads/persistence.js';
import { createAborter } from './aborter.js';
import { watchBackground, whenOnline } from './background.js';
import { instantiateBinary } from './binary.js';
import { transportFor } from './transport.js';

declare const wx: {
  onAppHide(listener: () => void): void;
  offAppHide(listener: () => void): void;
  getRandomValues(options: {
    length: number;
    success(result: { randomValues: ArrayBuffer }): void;
    fail(cause: unknown): void;
  }): void;
};

const LONE_SURROGATE = /[\ud800-\udfff]/gu;

/** The engine of a mini-program, shared by all its pages. */
export const engine = new Engine({
  encodeInto: (text, bytes) => write(text.replace(LONE_SURROGATE, '\ufffd'), bytes, 0),
  decode: (bytes) => read(bytes, 0, bytes.length),
  instantiate(imports) {
    watchBackground();
    return instantiateBinary(imports);
  },
  random: (size) =>
    new Promise((resolve, reject) =>
      wx.getRandomValues({
        length: size,
        success: ({ randomValues }) => resolve(new Uint8Array(randomValues)),
        fail: (cause) => reject(new Error(`WeChat gave no random bytes to make ids from: ${messageOf(cause)}`)),
      }),
    ),
  driver: async () => ({ ...driver, transport: transportFor }),
  whenOnline,
  createAborter,
  uuid: plainUuid,
  persistence: async () => Persistence,
  onHide(listener) {
    wx.onAppHide(listener);
    return () => wx.offAppHide(listener);
  },
});
