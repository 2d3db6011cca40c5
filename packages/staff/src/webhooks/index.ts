export * from "./address.ts";
export * from "./cursors.ts";
export * from "./deliveries.ts";
export * from "./endpoints.ts";
export * from "./events.ts";
export { hasListeners, queueWebhook } from "./queue.ts";
export { DELIVERY_STATES } from "./schema.ts";
