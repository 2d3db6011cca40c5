export const UNKNOWN_NAME = "unknown";

const MAX_NAME_CODE_POINTS = 64;
const UNWANTED = /[\p{Cc}\p{Cf}\p{Surrogate}<>'"&]/gu;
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
  const folded = raw.normalize("NFKC").replace(UNWANTED, "").replace(WORD, foldIfMixed);
  // Removing and folding can leave an accent beside a letter that it composes with.
  const visible = folded.normalize("NFKC").trim();
  return [...visible].slice(0, MAX_NAME_CODE_POINTS).join("").trimEnd() || UNKNOWN_NAME;
}

function foldIfMixed(word: string): string {
  const mixed = SCRIPTS.filter((script) => script.test(word)).length > 1;
  return mixed ? [...word].map((letter) => LOOK_ALIKES.get(letter) ?? letter).join("") : word;
}
