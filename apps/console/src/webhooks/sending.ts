import { recordAttempt, signingSecrets, takeDue } from "@sexton/staff/webhooks";
import { Webhook } from "standardwebhooks";
import type { FleetServices } from "../server/services";
import { bodyOf } from "./bodies";
import { post } from "./post";

/** Makes one attempt at what is next for an endpoint. Gives false if nothing is due. */
export async function sendDue({ staffDb, settings }: FleetServices, endpointId: number): Promise<boolean> {
  const due = takeDue(staffDb, endpointId);
  if (!due) return false;
  const { endpoint, delivery } = due;
  const body = bodyOf(delivery, endpoint.format, settings.publicUrl ?? endpoint.consoleUrl);
  // Receivers refuse an old timestamp, so each attempt is signed afresh.
  const now = new Date();
  const signatures = signingSecrets(endpoint).map((secret) => new Webhook(secret).sign(delivery.messageId, now, body));
  const headers = {
    "content-type": "application/json",
    "user-agent": "Sexton",
    "webhook-id": delivery.messageId,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": signatures.join(" "),
  };
  recordAttempt(staffDb, endpoint, delivery, await post(endpoint.url, headers, body));
  return true;
}
