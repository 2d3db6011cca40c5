/** Apostrophes, quotes and the rest of what a player's name loses when it is stored. */
const IGNORED = /['‘’‛ʹʻʼ′＇`´"“”„<>&\p{Cf}]/gu;
/** Those of Latin, Greek and Cyrillic, and the points of Hebrew and Arabic. Other scripts' marks are part of a letter. */
const ACCENTS = /[\u0300-\u036f]|[\u05b0-\u05bc]|[\u064b-\u0652]/g;
/** Letters that Unicode doesn't take apart, as people type them without the key. */
const PLAIN_LETTERS: Record<string, string> = {
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  þ: "th",
  ς: "σ",
};
const ODD_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const ALREADY_PLAIN = /^[\w-]*$/;

/**
 * The form in which every search and filter compares names: without case, accents or apostrophes. Players' names are
 * stored in this form too, so a change here needs a migration.
 */
export function foldName(text: string): string {
  if (ALREADY_PLAIN.test(text)) return text.toLowerCase();
  // By way of the capitals, so that ß meets ss, and ı meets i.
  const lowerCase = text.replace(IGNORED, "").normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  return lowerCase
    .replace(ACCENTS, "")
    .replace(ODD_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .normalize("NFC")
    .trim();
}
