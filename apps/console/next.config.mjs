// Plain JavaScript, because an installed package reads this file at start and has no TypeScript.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/** @type {import("next").NextConfig} */
export default {
  // `npm run typecheck` runs tsc, so the build needn't run it again.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  // Each page and download of a world is the bare one, which reads the world from its address.
  rewrites: async () => [{ source: "/w/:world/:path*", destination: "/:path*" }],
  devIndicators: false,
  agentRules: false,
  images: { unoptimized: true },
  logging: { incomingRequests: false },
  allowedDevOrigins: ["127.0.0.1"],
  // These are dependencies of the root package, so they are loaded from there rather than bundled.
  serverExternalPackages: ["better-auth", "better-sqlite3"],
  // Tracing serves standalone deployments, which this is not, and takes a third of the build.
  outputFileTracingExcludes: { "*": ["**/*"] },
  experimental: { optimizePackageImports: ["radix-ui"], mcpServer: false },
};
