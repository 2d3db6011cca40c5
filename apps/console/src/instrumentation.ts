/** Next calls this once, as the console starts. */
export async function register(): Promise<void> {
  // Next also compiles this file for its edge runtime, and leaves out only what such a test guards.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { runCourier } = await import("./approvals/courier");
    const { appServices } = await import("./server/services");
    void runCourier(appServices());
  }
}
