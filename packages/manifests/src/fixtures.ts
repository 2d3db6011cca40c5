// For this folder's tests.
import type { Catalog } from "@sexton/sim";
import { type ManifestReport, parseManifests } from "./index.ts";

/** Each file as bytes, as text, or as a value to write as JSON. */
type Files = Record<string, unknown>;

export const BOUNDS = { minX: -10, maxX: 10, minZ: -10, maxZ: 10 };

/** A game that loads with no warnings, for a test to add to or replace files in. */
const SMALL_GAME: Files = {
  "items.json": [{ id: "bones" }, { id: "coins", stackable: true }, { id: "sword" }, { id: "shield" }, { id: "ore" }],
  "world-areas.json": { towns: { home: { safeZone: true, bounds: BOUNDS } } },
};

function toBytes(content: unknown): Uint8Array {
  if (content instanceof Uint8Array) return content;
  return new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content));
}

/** Reads the small game with `files` laid over it. An undefined file is left out. */
export function read(files: Files): ManifestReport {
  const present = Object.entries({ ...SMALL_GAME, ...files }).filter(([, content]) => content !== undefined);
  return parseManifests(present.map(([path, content]) => ({ path, bytes: toBytes(content) })));
}

export function load(files: Files): Catalog & { warnings: string[] } {
  const report = read(files);
  if (!report.ok) throw new Error(report.errors.join("\n"));
  return { ...report.catalog, warnings: report.warnings };
}

export function errorsIn(files: Files): string[] {
  const report = read(files);
  return report.ok ? [] : report.errors;
}
