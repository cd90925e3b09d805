import { remembered } from '../system/remembered.js';
import { type Naming, namingOf } from './names.js';
import { isOpaque, isOrdinaryText, isPlaceholder, isSecretValue, looksRandom } from './values.js';

/** A secret that was found. It is `certain` where its name or its shape could mean nothing else. */
export interface Secret {
  value: string;
  certain: boolean;
}

export interface Match extends Secret {
  start: number;
}

/** The keys that name their issuer. The lengths are below the real ones, so that a new kind still matches. */
const ISSUED_KEYS = [
  /apify_(?:api|proxy|ui)_[A-Za-z\d]{12,}/,
  /sk-(?=[\w-]{0,80}[A-Z\d][A-Za-z\d]{11})[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{12,}/, // Stripe
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}|glpat-[\w-]{20,}/,
  /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{10,}/, // Slack
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/, // Google
  /SG\.[\w-]{16,64}\.[\w-]{16,}/, // SendGrid
  /(?:npm|hf|gsk|r8|ntn|secret|lin_api|shp(?:at|ss|ca|pa)|do[opr]_v1|sbp|sb_secret|glsa)_[A-Za-z\d]{30,}/,
  /(?:pplx|xai|tvly|tvly-dev|fc|pypi|dckr_pat)[-_][A-Za-z\d]{30}[\w-]*/,
  /pat[A-Za-z\d]{14}\.[\da-f]{64}/, // Airtable
  /eyJ[\w-]{8,600}\.eyJ[\w-]{8,}\.[\w-]{8,}/, // JWT
];
const ISSUED_KEY = new RegExp(
  // The escapes are those of a line break in JSON, and of "=" or a space in a URL.
  `(?:(?<![A-Za-z\\d-])|(?<=\\\\[nrt]|%3D|%20))(?<value>${ISSUED_KEYS.map(({ source }) => source).join('|')})`,
  'dg',
);

type Groups = Partial<Record<'name' | 'value', string>>;

interface Shape {
  /** A cheap test that spares most texts the pattern. */
  hint: RegExp;
  pattern: RegExp;
  judge(value: string, name: string): 'certain' | 'likely' | undefined;
}

/** A word of a credential's name with a value after it, or the start of a flag or of a form's field. */
const NAME_HINT =
  /(?:key|token|secret|pass|pw|auth|cookie|sess|sig|sid|cred|jwt|bearer|srf|app.?id|pat|li.at|mnemonic|phrase)[\w.-]{0,24}[\\"'\]\s]{0,11}[:=>|?]|--\w|name="/i;
const unlessPlaceholder = (value: string) => (isPlaceholder(value) ? undefined : 'certain');

function byName(value: string, naming: Naming | undefined) {
  if (!isSecretValue(value, naming)) return undefined;
  return naming === 'certain' ? 'certain' : 'likely';
}

/** In JSON, XML or code, a "key" is mostly data, and a sentence under "password" is a label or an error. */
function inData(value: string, name: string) {
  const naming = namingOf(name, value);
  if (naming === 'possible') return /^[A-Z_]+$|.[-_A-Z]/.test(name) && looksRandom(value) ? 'likely' : undefined;
  return /^[\p{L}\s.,!?'’:-]+$/u.test(value) && /\s/.test(value) ? undefined : byName(value, naming);
}

/** Docker's `-u 1000:1000` and `-u node:node` have the shape of a login too. */
const inLogin = (value: string) =>
  isOrdinaryText(value) || /^\d+$/.test(value) ? undefined : unlessPlaceholder(value);

const SHAPES: Shape[] = [
  { hint: /[_.-][\w-]{10}|AKIA|ASIA|AIza/, pattern: ISSUED_KEY, judge: unlessPlaceholder },
  {
    hint: /PRIVATE KEY/,
    pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*(?<value>[\w+/=\s\\]{20,}[\w+/=])/dg,
    judge: unlessPlaceholder,
  },
  // A Telegram bot's token, which follows "bot" in a URL.
  { hint: /:AA/, pattern: /(?<!\d)(?<value>\d{8,10}:AA[\w-]{30,})/dg, judge: unlessPlaceholder },
  // A URL's password, or a token in the place of its user.
  {
    hint: /@/,
    pattern: /:\\?\/\\?\/[^\s/:@"'`]{0,200}:(?!\d+[?#,;])(?<value>[^\s/"'`]{1,200})@(?=[\w[$])/dg,
    judge: unlessPlaceholder,
  },
  {
    hint: /@/,
    pattern: /:\/\/(?<value>[\w-]{16,200}):?@/dg,
    judge: (value) => (looksRandom(value) ? 'certain' : undefined),
  },
  // A login outside a URL: after curl's flag, before a proxy's address, or after it as proxy sellers list them.
  ...[
    /(?<![\w-])(?:-[uU]|--(?:proxy-)?user)[ =]["']?[^\s:"']{1,200}:(?<value>[^\s"'/][^\s"']{3,200})/dg,
    /(?<![^\s"',])(?!mailto:)[\w.-]{1,200}:(?<value>[^\s"'/]{4,200})@[\w.-]{1,200}:\d{2,5}\b/dg,
    /\w\.[a-z\d-]{1,63}:\d{2,5}:(?!\d+:)[\w.-]{1,200}:(?<value>[^\s"'`,\\]{4,200})/dg,
  ].map((pattern) => ({ hint: /(?:-u|user)[ =]\S{1,200}:|[.@][\w-]{1,63}:\d\d/i, pattern, judge: inLogin })),
  // Whoever has a webhook's URL can post to it. Its path is random, or starts with an account's id.
  {
    hint: /hook/i,
    pattern:
      /https?:\/\/(?:hooks?\.[\w.-]{1,80}\/(?:services\/|workflows\/|triggers\/|hooks\/catch\/)?|[\w.:-]{1,100}(?:\/[\w.-]{1,40}){0,4}?\/(?:web)?hook[\w-]{0,8}\/)(?<value>[\w@/-]{8,})/dgi,
    judge: (value) =>
      /^(\d{4,}|T[A-Z\d]+)\//.test(value) || value.split(/[/@]/).some(looksRandom)
        ? unlessPlaceholder(value)
        : undefined,
  },
  {
    hint: /(?:[Bb]earer|Basic|Token)[ %][\w+/=.~-]{8}/,
    pattern: /\b(?<name>Bearer|bearer|Basic|Token)(?: |%20)(?![a-z_]+=\\?")(?<value>[\w+/=.~-]{7,}[\w+/=])/dg,
    judge: (value, name) =>
      looksRandom(value) || (/^bearer/i.test(name) ? isOpaque(value) : value.endsWith('='))
        ? unlessPlaceholder(value)
        : undefined,
  },
  // A parameter of a URL or a form, or a cookie.
  {
    hint: NAME_HINT,
    pattern: /(?:^|[?&;]|; )(?<name>[\w.-]{1,64})=(?<value>[^&;#\s"'`<>\\]+)/dg,
    judge: (value, name) => byName(value, namingOf(name, value)),
  },
  // A quoted value in JSON or in code. Its quotes are escaped where JSON is inside JSON.
  {
    hint: NAME_HINT,
    pattern:
      /(?<![\w.-])(?<name>[\w.-]{1,64})(?:\\?["'])?\]?\s{0,8}(?:: ?str(?:ing)? ?=|[:=]|\|\||\?\?)\s{0,8}(?:\[\s{0,40})?(?<quote>\\?["'`])(?:(?:Bearer|Basic|Token) )?(?<value>(?:(?!\k<quote>)(?:[^\\\n]|\\.)){1,4096})(?=\k<quote>)/dg,
    judge: inData,
  },
  // An unquoted value, as in a log, a header or a command.
  {
    hint: NAME_HINT,
    pattern:
      /(?<![\w.-])(?<name>[\w.-]{1,64})(?:=|: ?|(?<=--[\w-]+) )(?<value>[\w+/=~%!@#$*:.-]{7,4096}[\w+/=!])(?![\w(.[])/dg,
    judge: (value, name) =>
      /\d/.test(value) && isOpaque(value) && !/^[a-z_]+\.\w/i.test(value) ? inData(value, name) : undefined,
  },
  // A field of a multipart form or of a page's form, and an element of XML.
  {
    hint: NAME_HINT,
    pattern: /name="(?<name>[\w.-]{1,64})"(?:\r\n\r\n|\s{1,8}(?:value|content)=")(?<value>[^"\r\n]+)/dg,
    judge: inData,
  },
  { hint: NAME_HINT, pattern: /<(?<name>[\w:.-]{1,64})>(?<value>[^<]+)(?=<\/)/dg, judge: inData },
];

const SHORTEST_TEXT = 8;
const ANY_HINT = new RegExp([...new Set(SHAPES.map(({ hint }) => hint.source))].join('|'), 'i');

const NONE: readonly Match[] = [];

const searched = remembered((text): readonly Match[] => {
  if (!ANY_HINT.test(text)) return NONE;
  const matches: Match[] = [];
  const hasName = NAME_HINT.test(text);
  for (const { hint, pattern, judge } of SHAPES) {
    if (!(hint === NAME_HINT ? hasName : hint.test(text))) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { name = '', value = '' } = match.groups as Groups;
      const start = match.indices?.groups?.value?.[0] ?? 0;
      const verdict = judge(value, name);
      if (verdict) matches.push({ start, value, certain: verdict === 'certain' });
      // A harmless value may hold a pair of its own, as a body does that is JSON inside JSON.
      else if ('quote' in (match.groups ?? {})) pattern.lastIndex = start;
    }
  }
  return matches;
});

/** The secrets that a text shows by their shape, or by the name beside them. They may overlap. */
export const matchesIn = (text: string): readonly Match[] => (text.length < SHORTEST_TEXT ? NONE : searched(text));
