import { basename, join, sep } from 'node:path';

export const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(join(folder, sep));

/** Such a file would bring in the credentials that a run's environment leaves out. */
export const isEnvFile = (path: string): boolean => /^\.env|\.env$/i.test(basename(path));
