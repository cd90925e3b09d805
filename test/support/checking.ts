import { actorFromSchema, check, loadTargets } from '../../src/index.js';
import { inputSchema } from './fixtures.js';

export const actorWith = (fields, root = {}) => actorFromSchema(inputSchema(fields, root), { name: 'me/actor' });

/** The report of one Actor with these fields. */
export const reportOn = async (fields, root = {}, options = {}) =>
  (await check([actorWith(fields, root)], options)).targets[0];

/** The reports of whatever these paths hold. */
export const reportsAt = async (paths, options = {}) => (await check(await loadTargets(paths), options)).targets;

export const findingsOf = ({ findings }, rule) => findings.filter((finding) => finding.rule === rule);

export const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

export const callOf = ({ calls }, id) => calls.find((call) => call.id === id);
