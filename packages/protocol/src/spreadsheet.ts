// csv-stringify's own `escape_formulas` looks only at a cell's first character. But a spreadsheet may trim the space
// before a formula, and one that expects semicolons or tabs starts a new cell at those, and at line breaks.
const BEFORE_FORMULA = /(^|[;\t\r\n])(?=[ "\p{Z}\p{Cf}]*[=+\-@＝＋－＠])/gu;

/** Puts an apostrophe before anything that a spreadsheet could run. */
export const keepAsText = (text: string) => text.replace(BEFORE_FORMULA, "$1'");
