/** Next calls this once, as the console starts. */
export async function register(): Promise<void> {
  // Next also compiles this file for its edge runtime, and leaves out only what such a test guards.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { sendNext } = await import("./approvals/background");
    const { sendHeads } = await import("./audit/send-heads");
    const { keepFleetInOrder } = await import("./fleet/background");
    const { syncKeys } = await import("./keys/sync");
    const { erasePending } = await import("./personal/erasing");
    const { repeatInEveryWorld } = await import("./server/background");
    const { followErasures } = await import("./server/erasures");
    const { appServices } = await import("./server/services");
    const { keepSendingWebhooks } = await import("./webhooks/background");
    void repeatInEveryWorld(appServices(), { step: sendNext, idleMs: 1000, trouble: "Restores are held up" });
    void repeatInEveryWorld(appServices(), { step: erasePending, idleMs: 2000, trouble: "An erasure is held up" });
    // So that notes are deleted even while nobody uses the console.
    void repeatInEveryWorld(appServices(), { step: followErasures, idleMs: 5000, trouble: "An erasure is held up" });
    void repeatInEveryWorld(appServices(), { step: syncKeys, idleMs: 2000, trouble: "Keys are held up" });
    void repeatInEveryWorld(appServices(), { step: sendHeads, idleMs: 10_000, trouble: "Audit heads are held up" });
    keepFleetInOrder(appServices());
    keepSendingWebhooks(appServices());
  }
}
