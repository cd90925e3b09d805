import { listingLosses } from '../apify/losses.js';
import type { HostView, TargetReport } from '../core/report.js';
import { type FieldView, fieldViews } from './field-views.js';

/** For each of a target's fields, what Apify's server leaves out when it lists it. */
export const lostInListing = ({ kind, tool, fields }: TargetReport): string[][] =>
  fields.map((field) => (tool && kind === 'actor' ? listingLosses(field, tool) : []));

/** Field by field, what the agent is shown beside what was lost on the way: in the listing, then in a host. */
export const agentView = (target: TargetReport, host?: HostView): FieldView[] =>
  fieldViews(target, lostInListing(target), host);
