import { looksGenerated, MASK } from './values';

/** Prefixes that only a service's keys have. */
const OWN_PREFIXES = String.raw`
  sk-(?:orch|ant|proj)- [srp]k_(?:live|test|prod)_ github_pat_ glpat- xox[abeoprs]- xoxe\.xox[bp]- AIza ya29\.
  AGE-SECRET-KEY-1`;

/** Prefixes that may also start a name, such as that of a primary key, so the rest must look generated. */
const SHARED_PREFIXES = String.raw`
  [srp]k[-_] npm_ hf_ api_org_ gsk_ xai- pplx- r8_ nvapi- pypi- rubygems_ CLOJARS_ dckr_(?:pat|oat)_ AKCp cmVmd
  gl(?:ptt|rt|dt|ft|cbt|oas|soat|imt|ffct|agent)- GR1348941 xapp- ATATT ATBB lin_api_ ntn_ figd_ PMAK- rdme_ sgp_ sq[uap]_
  GOCSPX- LTAI do[opr]_v1_ HRKU- fo1_ vc[piark]_ nfp_ sbp_ sb_secret_ pscale_(?:tkn|oauth|pw)_ pul- pnu_ tk-us- ico- dapi
  hv[sbr]\. dp\.(?:pt|st|sa|ct)\. tskey- sha256~ glsa_ sntryu_ NR(?:AK|II|JS)- dt0c01\. SG\. xkeysib- whsec_
  shp(?:at|ca|pa|ss)_ sq0(?:atp|csp)- shippo_(?:live|test)_ duffel_(?:live|test)_ EZ[AT]K FLWSECK(?:_TEST)?- tfp_ p8e-
  fio-u- dnkey- sm_[aps]at_ AQVN [ps]at\.`;

/** Prefixes of keys in base64, where `+` and `/` don't end the key. */
const BASE64_PREFIXES = 'ops_ey glc_ sntrys_ fm[12][ar]?_ ABSK bedrock-api-key- eyJrIjoi ZXlKaGJHY2lPaU';

function anyOf(prefixes: string): string {
  return `(?:${prefixes.trim().split(/\s+/).join('|')})`;
}

// A key may follow an escaped line break, but not the middle of a word or of data in base64.
const START = String.raw`(?:(?<![A-Za-z\d+])|(?<=\\[nrt]))`;

// Every repetition is bounded or cannot fail, so that time stays linear on any text.
const CERTAIN_KEYS = [
  String.raw`${anyOf(OWN_PREFIXES)}[\w-]{16,}(?:\.[\w-]{2}\.?[\w-]{7,})?`,
  String.raw`${anyOf(BASE64_PREFIXES)}[A-Za-z\d+/]{32}[\w+/=]*`,
  String.raw`(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b`,
  String.raw`gh[pousr]_[\w-]{20,}`,
  String.raw`(?:sk-|npm_|hf_)[A-Za-z\d]{32}[\w-]*`,
  // JSON Web Tokens
  String.raw`(?<![-_])eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}`,
  // Twilio, Mailgun and Mailchimp
  String.raw`(?:(?:SK|key-)[a-f\d]{32}|[a-f\d]{32}-us\d{1,2})\b`,
  // 1Password, Airtable and Terraform Cloud
  String.raw`A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}\b`,
  String.raw`pat[A-Za-z\d]{14}\.[a-f\d]{64}\b`,
  String.raw`[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}`,
  // Microsoft Entra, Telegram and Facebook
  String.raw`[\w~.]{3}\dQ~[\w~.-]{31,}`,
  String.raw`(?:bot)?\d{8,12}:AA[\w-]{33}`,
  String.raw`(?<!/)EAA[MC][A-Za-z\d]{100,1000}(?![\w+/=])`,
];
const CERTAIN_KEY = new RegExp(`${START}(?:${CERTAIN_KEYS.join('|')})`, 'g');
const KEY_OR_NAME = new RegExp(
  String.raw`${START}(?<![_-])${anyOf(SHARED_PREFIXES)}([\w-]{16,}(?:\.[\w-]{16,}){0,2}={0,2})`,
  'g',
);

/** Masks keys and tokens that have the format of a well-known service. */
export function maskKeys(text: string): string {
  return text
    .replace(CERTAIN_KEY, MASK)
    .replace(KEY_OR_NAME, (word, rest: string) => (looksGenerated(rest) ? MASK : word));
}
