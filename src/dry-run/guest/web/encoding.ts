import { Buffer } from '../node/buffer.js';

export const encodings = {
  atob: (text: unknown) => Buffer.from(String(text), 'base64').toString('latin1'),
  btoa: (text: unknown) => Buffer.from(String(text), 'latin1').toString('base64'),
  TextEncoder: class {
    encode = (text = '') => new Uint8Array(Buffer.from(String(text)));
  },
  TextDecoder: class {
    decode = (bytes: unknown = []) => Buffer.from(bytes).toString();
  },
};
