/** Something that every credential of a kind contains, even while still escaped. Case is ignored. */
export interface Hint {
  /** Literal openings of at least three characters. */
  starts: string[];
  /** What must follow an opening. Keep it bounded: it is tried at each one. */
  next: RegExp;
  /** How far past the hint a credential with spaces in it can extend. */
  reach?: number;
}

// "/" as it is, and after up to three rounds of escaping by encoders that do or do not escape it.
const SLASHES = Array.from({ length: 8 }, (_, count) => `${"\\".repeat(count)}/`);

const TOKEN_PREFIXES = `
  ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glc_ glsa_ npm_ pypi-AgE dckr_pat_ dop_v1_ doo_v1_ dor_v1_
  sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- gsk_ hf_ xai- lin_api_ ntn_ figd_ ops_ey dapi
  sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shppa_ shpca_ shpat_ shpss_ hvs. hvb. hvr. tskey-
  vcp_ vci_ vca_ vcr_ vck_ cfk_ cfut_ cfat_ GOCSPX- ya29. SG. xoxb- xoxp- xoxa- xoxo- xoxr- xapp-`;

/** A rule sees nothing unless one of these is near, so a new rule needs its hint here. */
export const HINTS: Hint[] = [
  { starts: TOKEN_PREFIXES.trim().split(/\s+/), next: /[\w+/.\\-]{15}/ },
  { starts: ["T3BlbkFJ", ".eyJ", "hooks.slack.com", "_authToken", "AccountKey"], next: /(?:)/ },
  { starts: ["AKIA", "ASIA"], next: /[A-Z0-9]{16}(?![A-Z0-9])/ },
  { starts: ["AIza"], next: /[\w-]{35}(?![\w-])/ },
  { starts: ["secret"], next: /[_ ]?access[_ ]?key/ },
  { starts: ["Bearer ", "Basic "], next: /[\w+/.~=\\-]{12}/ },
  { starts: ["discord"], next: /(?:app)?\.com\\{0,7}\/api/ },
  { starts: SLASHES.map((slash) => `:${slash}${slash}`), next: /[^\s/:"]{0,256}:[^\s/@"]{1,600}@/ },
  { starts: ["-----BEGIN"], next: /[A-Z ]{0,12}PRIVATE KEY/, reach: 32_768 },
];
