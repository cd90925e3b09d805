/** What each built-in probe sends, for a reader who has never run firstcall. */
export const PROBE_NOTES = new Map([
  ['prefill', "The form's own example, as Apify's daily test sends it"],
  ['empty', 'An agent’s call with empty arguments'],
  ['minimal', 'Only what the listing requires'],
  ['no-arguments', 'A call with no "arguments" key'],
  ['shown', 'Each default, prefill and example that the listing shows'],
  ['omitted', 'One field left out'],
  ['blank', 'A blank value for a subject'],
  ['null', 'A null for one field'],
  ['past-limit', 'A value just past a limit'],
  ['near-miss', 'A value of nearly the right type'],
  ['unlisted-value', 'A value that the listing does not offer'],
  ['special-name', 'A field whose name the server treats specially'],
]);
