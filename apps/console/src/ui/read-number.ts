import { formatNumber } from "./format";

export interface NumberRule {
  /** What is wanted, as a sentence. */
  wanted: string;
  accepts(value: number): boolean;
  /** A lone comma before three digits can then only be a thousands mark, which is how the console writes them. */
  whole: boolean;
}

export const ANY_NUMBER: NumberRule = {
  wanted: "Give a number, such as -12.5.",
  accepts: Number.isFinite,
  whole: false,
};

export function wholeNumber(least: number, most: number): NumberRule {
  return {
    wanted: `Give a whole number from ${formatNumber(least)} to ${formatNumber(most)}.`,
    accepts: (value) => Number.isInteger(value) && value >= least && value <= most,
    whole: true,
  };
}

export type Reading = { value: number; problem?: undefined } | { value?: undefined; problem: string };

const UNGROUPED = /^(?<units>\d*)(?:[.,](?<fraction>\d*))?$/;
/** In threes, or as in India, with one mark throughout and another before any fraction. */
const GROUPED =
  /^(?<units>[1-9]\d{0,2}(?<mark>[., '’_])(?:(?:\d{3}\k<mark>)*|(?:\d{2}\k<mark>)*)\d{3})(?:(?!\k<mark>)[.,](?<fraction>\d*))?$/;
const EITHER = /^(?<before>[1-9]\d{0,2})(?<mark>[.,])(?<after>\d{3})$/;

/** Reads a number as people type it: with a decimal point or comma, and any usual thousands mark. It never guesses. */
export function readNumber(typed: string, { wanted, accepts, whole }: NumberRule): Reading {
  const text = typed.normalize("NFKC").trim();
  const digits = text.replace(/^[-−–+]/, "");
  const sign = /^[-−–]/.test(text) ? "-" : "";

  const either = EITHER.exec(digits)?.groups;
  if (either && !(whole && either.mark === ",")) {
    const [large, small] = [`${sign}${either.before}${either.after}`, `${sign}${either.before}.${either.after}`];
    const ways = whole ? "Leave out the point." : `Type ${large}, or ${small}0.`;
    return { problem: `This could be ${large} or ${Number(small)}. ${ways}` };
  }

  const parts = (GROUPED.exec(digits) ?? UNGROUPED.exec(digits))?.groups;
  if (!parts || !/\d/.test(digits)) return { problem: wanted };
  const value = Number(`${sign}${parts.units?.replace(/\D/g, "")}.${parts.fraction ?? ""}0`);
  return accepts(value) ? { value } : { problem: wanted };
}

/** Thrown from a form's `onSubmit`, it is shown beside its field. */
export class FieldProblem extends Error {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

/** The whole number in one of a form's fields. */
export function readWholeField(field: (name: string) => string, name: string, most: number): number {
  const { value, problem } = readNumber(field(name), wholeNumber(1, most));
  if (problem !== undefined) throw new FieldProblem(name, problem);
  return value;
}
