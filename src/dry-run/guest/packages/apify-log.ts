import { each, nothing, type Options } from '../host.js';
import { logAs } from '../log.js';

export const LogLevel = { OFF: 0, ERROR: 1, SOFT_FAIL: 2, WARNING: 3, INFO: 4, DEBUG: 5, PERF: 6 };

export const log: Options = {
  LEVELS: LogLevel,
  info: logAs('INFO  '),
  ...each('warning warningOnce deprecated', logAs('WARN  ')),
  error: logAs('ERROR '),
  softFail: logAs('SOFT_FAIL '),
  exception: (error: unknown, message: unknown, data: unknown) => logAs('ERROR ')(message, data, error),
  ...each('debug perf setLevel setOptions internal', nothing),
  getLevel: () => LogLevel.INFO,
  getOptions: () => ({}),
  child: () => log,
};

export function Log() {
  return log;
}

export const logExports = { Log, LogLevel, Logger: class {}, LoggerText: class {}, LoggerJson: class {} };

export const apifyLog = () => ({ ...log, ...logExports });
