import { UserError } from "@sexton/protocol";

/** Bad input in one named field, which a form shows beside that field. */
export class FieldError extends UserError {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}
