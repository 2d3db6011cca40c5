export const UNKNOWN_NAME = "unknown";
export const ERASED_NAME = "Erased player";

const MAX_NAME_CODE_POINTS = 64;
const UNWANTED = /[\p{Cc}\p{Cf}\p{Surrogate}<>'"&]/gu;
/** Letters and symbols that are drawn as a gap: the Hangul fillers, the blank Braille pattern and the null notehead. */
const BLANK = /[\u115f\u1160\u3164\uffa0\u2800\u{1d159}]/gu;
const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}]/u;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const SCRIPTS = [/\p{Script=Latin}/u, /\p{Script=Cyrillic}/u, /\p{Script=Greek}/u];

/** Cyrillic and Greek letters, each above the Latin letter that it passes for. */
const LOOK_ALIKE_ROWS = [
  ["АВЕКМНОРСТХУЅІЈԚԜӀ", "ABEKMHOPCTXYSIJQWI"],
  ["аеорсхуѕіјԁԛԝһӏ", "aeopcxysijdqwhl"],
  ["ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX"],
  ["αικνορυχϳ", "aikvopuxj"],
] as const;
const LOOK_ALIKES = new Map(
  LOOK_ALIKE_ROWS.flatMap(([foreign, latin]) => [...foreign].map((letter, i) => [letter, latin.charAt(i)])),
);

/** Makes a player's or killer's name safe to show, and hard to pass off as another's. */
export function cleanName(raw: string): string {
  const folded = raw.normalize("NFKC").replace(UNWANTED, "").replace(BLANK, " ").replace(WORD, foldIfMixed);
  // Removing and folding can leave an accent beside a letter that it composes with.
  const visible = folded.normalize("NFKC").trim();
  const name = [...visible].slice(0, MAX_NAME_CODE_POINTS).join("").trimEnd();
  return VISIBLE.test(name) ? name : UNKNOWN_NAME;
}

function foldIfMixed(word: string): string {
  const mixed = SCRIPTS.filter((script) => script.test(word)).length > 1;
  return mixed ? [...word].map((letter) => LOOK_ALIKES.get(letter) ?? letter).join("") : word;
}
