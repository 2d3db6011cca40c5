export const dynamic = "force-dynamic";

/** For probes. It asks no world, since restarting the console would mend none. */
export const GET = () => Response.json({ ok: true });
