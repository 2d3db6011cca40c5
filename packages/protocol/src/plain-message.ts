import type { z } from "zod";

/** How each of zod's own messages begins. An issue has no other sign that its schema gave it none. */
const VALIDATORS_OWN = /^(Invalid|Too big|Too small|Unrecognized key)\b/;

const TYPES: Record<string, string> = { int: "a whole number", number: "a number", string: "some text" };
const FORMATS: Record<string, string> = { email: "an email address", url: "a web address" };

/** What is wrong with a field, as a sentence for whoever filled it in. A schema's own words are kept. */
export function plainMessage(issue: z.core.$ZodIssue): string {
  if (!VALIDATORS_OWN.test(issue.message)) return issue.message.replace(/^(must .*?)\.?$/s, "It $1.");
  switch (issue.code) {
    case "invalid_type":
      return `Give ${TYPES[issue.expected] ?? "a value of the right kind"}.`;
    case "too_small": {
      const least = issue.minimum.toLocaleString("en-US");
      if (issue.origin === "string") return least === "1" ? "Fill this in." : `Give at least ${least} characters.`;
      if (issue.origin === "array") return `Choose at least ${least}.`;
      return issue.inclusive === false ? `Give more than ${least}.` : `Give ${least} or more.`;
    }
    case "too_big": {
      const most = issue.maximum.toLocaleString("en-US");
      if (issue.origin === "string") return `Keep it within ${most} characters.`;
      if (issue.origin === "array") return `Choose at most ${most}.`;
      return issue.inclusive === false ? `Give less than ${most}.` : `Give ${most} or less.`;
    }
    case "invalid_value":
      return `Choose one of: ${issue.values.join(", ")}.`;
    case "invalid_format":
      return `Give ${FORMATS[issue.format] ?? "it in the form that is asked for"}.`;
    default:
      return "This isn't something that can go here.";
  }
}
