/** A problem that the user can fix. Its message names the cause, and is shown without a stack trace. */
export class UserError extends Error {
  override name = "UserError";
}
