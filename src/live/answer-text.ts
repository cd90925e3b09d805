export { textOf } from './results/content.js';
