/** Next calls this once, as the console starts. */
export async function register(): Promise<void> {
  // Next also compiles this file for its edge runtime, and leaves out only what such a test guards.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { keepSending } = await import("./approvals/background");
    const { appServices } = await import("./server/services");
    const { keepErasing } = await import("./server/erasures");
    void keepSending(appServices());
    void keepErasing(appServices());
  }
}
