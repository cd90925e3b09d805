import { diff } from '../../src/diff/index.js';

export const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
export const tool = (inputSchema, more = {}) => ({ name: 'search', description: 'Searches.', inputSchema, ...more });

export const findingsOf = ({ targets }) => targets.flatMap(({ findings }) => findings);
export const breaksIn = (report) => findingsOf(report).filter(({ rule }) => rule === 'breaking-change');
export const kindsIn = (report) => breaksIn(report).map(({ data }) => `${data.kind} ${data.path.join('.')}`.trim());
export const diffTools = (old, now) => diff({ tools: [old].flat() }, { tools: [now].flat() });
