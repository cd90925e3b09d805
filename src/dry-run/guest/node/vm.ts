import { globals, type Options } from '../host.js';

/** Scripts that come with the input run in the same sandbox as the code that asked for them. */
function runInNewContext(script: string, context: Options = {}): unknown {
  const evaluate = new Function('context', 'script', 'with (context) return eval(script)');
  return evaluate(context, String(script));
}

export const vm = () => ({
  runInNewContext,
  runInContext: runInNewContext,
  runInThisContext: (script: string) => runInNewContext(script, globals),
  Script: class {
    constructor(readonly script: string) {}
    runInNewContext = (context?: Options) => runInNewContext(this.script, context);
    runInContext = this.runInNewContext;
    runInThisContext = () => this.runInNewContext(globals);
  },
  createContext: (context: Options = {}) => context,
});
