import type { Rule } from '../core/rule.js';
import { argumentsKeyRequired } from './arguments-key-required.js';
import { assertionFails } from './assertion-fails.js';
import { blankSubject } from './blank-subject.js';
import { breakingChange } from './breaking-change.js';
import { chargedForNothing } from './charged-for-nothing.js';
import { configMismatch } from './config-mismatch.js';
import { defaultContradictsText } from './default-contradicts-text.js';
import { defaultOverrides } from './default-overrides.js';
import { dottedField } from './dotted-field.js';
import { emptySuccess } from './empty-success.js';
import { firstCallFails } from './first-call-fails.js';
import { garbledResult } from './garbled-result.js';
import { hiddenConstraint } from './hidden-constraint.js';
import { hostCallFails } from './host-call-fails.js';
import { hostHides } from './host-hides.js';
import { hostRejects } from './host-rejects.js';
import { ignoredField } from './ignored-field.js';
import { invalidSchema } from './invalid-schema.js';
import { listedCallFails } from './listed-call-fails.js';
import { listingOverstates } from './listing-overstates.js';
import { lostText } from './lost-text.js';
import { malformedResult } from './malformed-result.js';
import { noSubject } from './no-subject.js';
import { notStrictJson } from './not-strict-json.js';
import { outputMismatch } from './output-mismatch.js';
import { oversizedResult } from './oversized-result.js';
import { ownValueRejected } from './own-value-rejected.js';
import { predictionDrift } from './prediction-drift.js';
import { prefillFails } from './prefill-fails.js';
import { prefillWithoutDefault } from './prefill-without-default.js';
import { protocolNoise } from './protocol-noise.js';
import { publishedDiffers } from './published-differs.js';
import { refusalNotShown } from './refusal-not-shown.js';
import { requiredWithDefault } from './required-with-default.js';
import { reservedField } from './reserved-field.js';
import { runawayPattern } from './runaway-pattern.js';
import { secretExposed } from './secret-exposed.js';
import { silentSubject } from './silent-subject.js';
import { standbyActor } from './standby-actor.js';
import { swallowedFailure } from './swallowed-failure.js';
import { tokenBudget } from './token-budget.js';
import { toolCrashes } from './tool-crashes.js';
import { toolNotListed } from './tool-not-listed.js';
import { unclearListing } from './unclear-listing.js';
import { unexpectedVerdict } from './unexpected-verdict.js';
import { unpricedEvent } from './unpriced-event.js';
import { validInputRejected } from './valid-input-rejected.js';
import { valueRewritten } from './value-rewritten.js';

/** Every rule, by id, the most pressing first. Each has a page under docs/rules. */
export const rules: Record<string, Rule> = {
  'invalid-schema': invalidSchema,
  'not-strict-json': notStrictJson,
  'breaking-change': breakingChange,
  'tool-not-listed': toolNotListed,
  'required-with-default': requiredWithDefault,
  'own-value-rejected': ownValueRejected,
  'reserved-field': reservedField,
  'dotted-field': dottedField,
  'hidden-constraint': hiddenConstraint,
  'valid-input-rejected': validInputRejected,
  'default-contradicts-text': defaultContradictsText,
  'runaway-pattern': runawayPattern,
  'tool-crashes': toolCrashes,
  'listed-call-fails': listedCallFails,
  'prefill-fails': prefillFails,
  'default-overrides': defaultOverrides,
  'silent-subject': silentSubject,
  'blank-subject': blankSubject,
  'prefill-without-default': prefillWithoutDefault,
  'unclear-listing': unclearListing,
  'lost-text': lostText,
  'secret-exposed': secretExposed,
  'value-rewritten': valueRewritten,
  'standby-actor': standbyActor,
  'no-subject': noSubject,
  'ignored-field': ignoredField,
  'oversized-result': oversizedResult,
  'unpriced-event': unpricedEvent,
  'empty-success': emptySuccess,
  'swallowed-failure': swallowedFailure,
  'charged-for-nothing': chargedForNothing,
  'output-mismatch': outputMismatch,
  'malformed-result': malformedResult,
  'garbled-result': garbledResult,
  'protocol-noise': protocolNoise,
  'first-call-fails': firstCallFails,
  'assertion-fails': assertionFails,
  'arguments-key-required': argumentsKeyRequired,
  'listing-overstates': listingOverstates,
  'refusal-not-shown': refusalNotShown,
  'prediction-drift': predictionDrift,
  'unexpected-verdict': unexpectedVerdict,
  'config-mismatch': configMismatch,
  'published-differs': publishedDiffers,
  'host-rejects': hostRejects,
  'host-hides': hostHides,
  'host-call-fails': hostCallFails,
  'token-budget': tokenBudget,
};

export const RULE_IDS = Object.keys(rules);
