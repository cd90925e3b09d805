export { conclude as judge } from './conclude.js';
