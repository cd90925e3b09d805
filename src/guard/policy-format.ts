import { z } from 'zod';
import { isObject } from '../json/values.js';
import { type Policy, requestedField } from './policy.js';

const names = z.array(z.string().min(1));
const values = z.record(z.string(), z.unknown());

const askedField = z.strictObject({
  lines: z.boolean().optional().describe('Trim each line, or each item of a list, and drop the blank ones.'),
  optional: z.boolean().optional().describe('The agent may leave the field out.'),
  description: z.string().optional().describe("Shown to the agent in place of the Actor's own."),
  enum: z
    .array(z.union([z.string().regex(/\S/, 'a choice must not be blank'), z.number()]))
    .min(1)
    .optional()
    .describe('The only values that the agent may send.'),
});

const hint = z.boolean().optional();
const hints = z.strictObject({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint, openWorldHint: hint });

const expectations = z.record(
  z.string(),
  z
    .unknown()
    .refine(
      (value) =>
        !Object.keys(isObject(value) ? value : {}).some((key) => /^\$req/i.test(key)) ||
        requestedField(value) !== undefined,
      'write { "$request": "field" } to refer to the request',
    ),
);

const toolPolicy = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,128}$/, 'use up to 128 letters, digits, "_", "-" and "."'),
  actor: z.string().min(1).describe('user/actor, or the path of a local Actor from the policy file.'),
  description: z.string().regex(/\S/, 'it must say what the tool does'),
  hints: hints.optional().describe("The tool's MCP annotations."),
  ask: z.record(z.string(), askedField).describe('The only fields that the agent sees.'),
  pin: values.optional().describe('Fields that are always sent with these values.'),
  allowDefault: names.optional().describe("Subjects and required fields that may take the Actor's default."),
  expect: expectations.optional().describe('What every record must hold: a value, or { "$request": "field" }.'),
  select: names.min(1).optional().describe('The record fields to pass on. By default, all.'),
  together: z
    .array(names.min(2))
    .optional()
    .describe("A group's amounts and its first key are passed on only with the rest."),
  budget: z.int().min(500).max(1_000_000).optional().describe('The most characters in a reply.'),
  timeoutSecs: z.int().positive().max(86_400).optional().describe('The longest that one run may take.'),
  maxUsd: z.number().positive().optional().describe("The cap on one run's cost, as far as Apify can hold it."),
});

export const policyFormat = z
  .strictObject({ $schema: z.string().optional(), formatVersion: z.literal(1), tools: z.array(toolPolicy).min(1) })
  .meta({ title: 'A policy for firstcall guard' }) satisfies z.ZodType<Policy>;
