import { callHost, isObject, namedError } from '../host.js';
import { isUnknown } from '../unknown.js';

class Bytes extends Uint8Array {
  override toString(encoding = 'utf8', start?: number, end?: number) {
    return callHost('decode', [...this.subarray(start, end)], encoding);
  }

  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }

  equals(other: Uint8Array) {
    return this.join() === other.join();
  }
}

function from(value: unknown, encoding = 'utf8'): Bytes {
  if (typeof value === 'string' || isUnknown(value)) return new Bytes(callHost('encode', String(value), encoding));
  if (isObject(value)) return new Bytes(value as unknown as number[]);
  const expected = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
  throw namedError('TypeError', `The first argument must be ${expected}. Received ${value}`);
}

const alloc = (size: number) => new Bytes(size);

export const Buffer = Object.assign(Bytes as unknown as new () => Bytes, {
  from,
  alloc,
  allocUnsafe: alloc,
  isBuffer: (value: unknown) => value instanceof Bytes,
  byteLength: (value: unknown, encoding?: string) => from(value, encoding).length,
  concat: (parts: Uint8Array[]) => new Bytes(parts.flatMap((part) => [...part])),
});
