import { z } from 'zod';
import { USER_NAME } from '../apify/names.js';
import { SEVERITIES } from '../core/report.js';
import type { Config } from '../core/settings.js';
import { HOST_NAMES } from '../hosts/index.js';
import { RULE_IDS } from '../rules/index.js';

const fieldNames = z.array(z.string());
const anyArguments = z.record(z.string(), z.unknown());
const reason = z.string().regex(/\S/, 'it must say why');
const rule = z.enum(RULE_IDS);

const pointer = z.string().regex(/^(\/|$)/, 'a JSON Pointer is empty or starts with "/"');

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

const resultChecks = {
  capture: z
    .record(
      z.string(),
      z.union([pointer, z.strictObject({ pattern: z.string().refine(compiles, 'it is no regular expression') })]),
    )
    .optional()
    .describe('By name, a value to take from the result. Later calls and samples use it as "{{name}}".'),
  assert: z
    .strictObject({
      contains: z.string().optional(),
      equals: z.record(pointer, z.unknown()).optional(),
      schema: anyArguments.optional(),
    })
    .optional()
    .describe('What the result must hold.'),
};

const targetSettings = z.strictObject({
  subjects: fieldNames.optional().describe('Fields that say what a call is about.'),
  settings: fieldNames.optional().describe('Fields that say how the work is done.'),
  samples: anyArguments.optional().describe('By field, the value that probes send.'),
  calls: z
    .array(
      z.strictObject({
        name: z.string().min(1),
        arguments: anyArguments,
        expect: z.enum(['accepted', 'rejected-by-server', 'rejected-by-platform']).optional(),
        ...resultChecks,
      }),
    )
    .optional()
    .describe('Your own calls, each with the verdict that it must get.'),
  noticeField: z.string().optional().describe('The row field that marks an explanation, as opposed to a result.'),
  exampleIsIntended: z
    .boolean()
    .optional()
    .describe('The Actor is meant to answer about an example when it gets no subject.'),
  command: z
    .string()
    .regex(/\S/, 'it is empty')
    .optional()
    .describe('For run: a shell command, in place of the one that Apify would use.'),
  env: z.record(z.string(), z.string()).optional().describe('For run: variables that the Actor gets, by name.'),
  acceptUnchecked: reason.optional().describe('Why it is fine that this target cannot be checked.'),
});

export const configFormat = z
  .strictObject({
    $schema: z.string().optional(),
    formatVersion: z.literal(1).optional(),
    owner: z
      .string()
      .regex(USER_NAME, 'it is not an Apify user name')
      .optional()
      .describe('The Apify user name of local Actors.'),
    failOn: z
      .enum([...SEVERITIES, 'undetermined', 'never'])
      .optional()
      .describe('What makes the exit code 1.'),
    hosts: z
      .array(z.enum([...HOST_NAMES, 'all']))
      .optional()
      .describe('The agent hosts to check against.'),
    tokenBudget: z.int().positive().optional().describe('The most tokens, as estimated, that one tool may cost.'),
    rules: z
      .partialRecord(rule, z.enum([...SEVERITIES, 'off']))
      .optional()
      .describe('Severities, by rule.'),
    ignore: z
      .array(
        z.strictObject({
          rule,
          target: z.string().optional(),
          field: z.string().optional(),
          host: z.enum(HOST_NAMES).optional(),
          reason,
        }),
      )
      .optional()
      .describe('Findings to set aside, each with a reason.'),
    setup: z
      .array(
        z.strictObject({
          tool: z.string().min(1),
          arguments: anyArguments.optional(),
          server: z.string().optional(),
          ...resultChecks,
        }),
      )
      .optional()
      .describe('For live: calls to make before the plan, in order.'),
    targets: z
      .record(z.string(), targetSettings)
      .optional()
      .describe('By name, with or without the owner. * stands for any text.'),
  })
  .meta({ title: 'firstcall.config.json' }) satisfies z.ZodType<Config>;
