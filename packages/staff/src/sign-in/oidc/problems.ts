/** Why a single sign-on failed. The keys go in the audit log and in the sign-in page's address. */
const PROBLEMS = {
  provider_down: "The sign-in provider didn't answer as it should. Try again soon. The console's log has the details.",
  provider_refused: "The sign-in provider didn't sign you in. Try again, or ask whoever runs it.",
  answer_rejected: "The sign-in provider's answer couldn't be used. The console's log has the details.",
  expired: "That sign-in took too long, or was started in another tab or at another address. Try again.",
  no_group: "None of your groups has a role in this console. Ask whoever manages your groups.",
  no_email: "The sign-in provider gave no email address for you, and an account needs one.",
  email_not_verified: "An account here has your email, but the sign-in provider doesn't say that it has verified it.",
  email_taken: "The account with your email belongs to someone else at the sign-in provider. Ask an admin.",
  account_disabled: "This account is disabled. An admin can enable it.",
};
export type Problem = keyof typeof PROBLEMS;

/** Undefined for anything but a `Problem`, so that a link can't put its own words on the page. */
export function describeProblem(problem: unknown): string | undefined {
  return Object.entries(PROBLEMS).find(([known]) => known === problem)?.[1];
}
