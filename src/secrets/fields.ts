export { secretsOf as configuredSecrets } from './report.js';
