import { createHash } from 'node:crypto';

const MAX_TOOL_NAME = 64;

export const USER_NAME = /^[\w.-]+$/;

export const encodeDots = (name: string): string => (name.includes('.') ? name.replaceAll('.', '-dot-') : name);
export const decodeDots = (name: string): string => (name.includes('-dot-') ? name.replaceAll('-dot-', '.') : name);

/** The argument that the server keeps for itself. */
export const WAIT_SECS = 'waitSecs';

/** Validators see such a field on every object, sent or not. */
export const isInherited = (name: string): boolean => name in Object.prototype;

/** The server's HTTP client leaves these keys out of a request's body. */
export const isStripped = (name: string): boolean =>
  name === '__proto__' || name === 'constructor' || name === 'prototype';

export function toolNameOf(actorName: string): string {
  const name = actorName.replace(/^([^/]*)\//, (_, user: string) => `${encodeDots(user)}--`);
  if (name.length <= MAX_TOOL_NAME) return name;
  const tail = `-${createHash('sha256').update(actorName).digest('hex').slice(0, 4)}`;
  return name.slice(0, MAX_TOOL_NAME - tail.length) + tail;
}

export const isDotted = (name: string): boolean => name.includes('.') || name.includes('-dot-');

export const isSpecialName = (name: string): boolean =>
  name === WAIT_SECS || isStripped(name) || isInherited(name) || isDotted(name);
