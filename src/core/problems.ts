import type { Location } from '../json/document.js';
import { quote } from '../text/words.js';
import type { Words } from './rule.js';
import type { ReadProblem } from './target.js';

const sentence = (text: string) => text.replace(/\.?$/, '.');

const ofTool = (message: string): Words => ({
  message: sentence(message),
  advice: 'Mend the schema: clients drop such a tool, and some drop the whole listing.',
});

/** Every way in which a file or a schema can be unusable. A `cause` holds a validator's own words. */
const PROBLEMS = {
  'unreadable-file': ({ reason }: { file: string; reason: string }) => ({
    message: sentence(reason),
    advice: 'Mend the file. Nothing in it can be checked until then.',
  }),
  'utf-16': ({ file }: { file: string }) => ({
    message: `${file} is not UTF-8 text but UTF-16, which Apify cannot read.`,
    advice: 'Save it as UTF-8.',
  }),
  'loose-json': ({ file }: { file: string }) => ({
    message: `${file} is not strict JSON, so Apify's CLI and SDK cannot parse it.`,
    advice: 'Remove comments and trailing commas, and put keys and text in double quotes.',
  }),
  'definition-not-object': () => ({ message: 'actor.json must hold a JSON object.', advice: 'Mend the file.' }),
  'missing-file': ({ key, pointer }: { key: string; pointer: string }) => ({
    message: `"${key}" points to ${quote(pointer, 200)}, and there is no such file.`,
    advice: 'Correct the path. It is relative to the .actor folder, with forward slashes.',
  }),
  oversized: ({ bytes, limit }: { bytes: number; limit: number }) => ({
    message: `The input schema has ${bytes} bytes, and at most ${limit} are allowed.`,
    advice: 'Shorten the schema.',
  }),
  'not-buildable': ({ cause }: { cause: string }) => ({
    message: sentence(cause),
    advice: 'Mend the schema: Apify will not build the Actor as it stands.',
  }),
  'storage-schema': ({ schema, cause }: { schema: string; cause: string }) => ({
    message: `The ${schema} schema is not valid: ${cause}.`,
    advice: 'Mend the schema: `apify validate-schema` refuses it.',
  }),
  'name-taken': () => ({
    message: 'An earlier tool has the same name, so a call cannot say which of them it means.',
    advice: 'Give each tool a name of its own.',
  }),
  'no-name': () => ofTool('The tool has no name'),
  'no-schema': ({ key }: { key: string }) => ofTool(`The ${key} is missing`),
  'schema-not-object': ({ key }: { key: string }) => ofTool(`The ${key} must be a JSON object`),
  'root-type': ({ key }: { key: string }) => ofTool(`The ${key} must have "type": "object" at its root`),
  'not-json-schema': ({ key, cause }: { key: string; cause: string }) =>
    ofTool(`The ${key} is not valid JSON Schema: ${cause}`),
  'header-mirror': ({ cause }: { cause: string }) => ({
    message: sentence(cause),
    advice: 'Mend the schema: an HTTP client must leave such a tool out.',
  }),
};

type Wordings = typeof PROBLEMS;

/** The data of an `invalid-schema` or `not-strict-json` finding. */
export type Problem = {
  [Code in keyof Wordings]: { code: Code } & (Parameters<Wordings[Code]> extends [infer Data] ? Data : unknown);
}[keyof Wordings];

export const problemInWords = (problem: Problem): Words =>
  (PROBLEMS[problem.code] as (data: Problem) => Words)(problem);

export const readProblem = (data: Problem, location?: Location): ReadProblem => ({
  rule: data.code === 'loose-json' ? 'not-strict-json' : 'invalid-schema',
  data,
  ...problemInWords(data),
  location,
});
