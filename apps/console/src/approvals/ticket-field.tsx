import { TextField } from "../ui/form";

export function TicketField() {
  return <TextField name="ticket" label="Ticket" placeholder="Optional" />;
}
