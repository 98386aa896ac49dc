// Stand-ins for the members of `wx` that the example uses and the SDK does not.
import { createWxStorage, type Disk } from '../../../js/test/miniprogram/support/wx-storage.js';
import type { Open } from './framework.js';

/** What the example has asked of WeChat, and how WeChat answers. */
export interface Phone {
  toasts: string[];
  clipboard: string[];
  /** The open dialogs. */
  modals: Open[];
  logins: number;
  /** The members of `wx` that fail. */
  failing: Set<'login' | 'setStorage' | 'setStorageSync'>;
}

export function createWx(disk: Disk): { wx: Open; phone: Phone } {
  const phone: Phone = { toasts: [], clipboard: [], modals: [], logins: 0, failing: new Set() };
  const storage = createWxStorage(disk);
  storage.intercept = (method) => (method === 'setStorage' && phone.failing.has(method) ? 'no room' : undefined);
  const wx = {
    ...storage.wx,
    getStorageSync: (key: string) => JSON.parse(disk.get(key) ?? '""'),
    setStorageSync(key: string, data: unknown) {
      if (phone.failing.has('setStorageSync')) throw new Error('setStorageSync:fail no room');
      disk.set(key, JSON.stringify(data));
    },
    login({ success, fail }: Open) {
      const code = `code-${++phone.logins}`;
      setImmediate(() => (phone.failing.has('login') ? fail({ errMsg: 'login:fail offline' }) : success({ code })));
    },
    showToast: ({ title }: Open) => phone.toasts.push(title),
    showModal: (modal: Open) => phone.modals.push(modal),
    setClipboardData: ({ data }: Open) => phone.clipboard.push(data),
    chooseMedia: ({ success }: Open) => success({ tempFiles: [{ tempFilePath: 'wxfile://tmp/1.png' }] }),
    getFileSystemManager: () => ({ readFileSync: () => Buffer.alloc(300_000, 'photo').toString('base64') }),
    getWindowInfo: () => ({ screenWidth: 390, screenHeight: 844 }),
    getDeviceInfo: () => ({ model: 'stand-in', system: 'Node' }),
    getAppBaseInfo: () => ({ version: '0', SDKVersion: '0' }),
  };
  return { wx, phone };
}
