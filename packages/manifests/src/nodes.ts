import type { Position } from "@sexton/protocol";
import { MAX_ID_LENGTH } from "@sexton/protocol";
import type { NodePlacement } from "@sexton/sim";
import type { Ids } from "./definitions.ts";
import type { Field } from "./field.ts";
import { readPosition } from "./position.ts";

/** An entry of an area's `resources`. */
export interface Placement {
  entry: Field;
  areaLayer: string | undefined;
}

export function readNodes(placements: Placement[], resources: Ids, worldBounds: number): NodePlacement[] {
  const nodes = new Map<string, NodePlacement>();
  for (const { entry, areaLayer } of placements) {
    const reference = entry.get("resourceId") ?? entry.warn('has no "resourceId", so it is skipped');
    const resourceId = resources.resolve(reference);
    const position = reference && readPosition(entry.require("position"), worldBounds, areaLayer);
    if (resourceId === undefined || !position) continue;
    const nodeId = nodeIdOf(resourceId, position);
    if (nodes.has(nodeId)) entry.warn(`repeats the node ${nodeId}, so it is skipped`);
    else nodes.set(nodeId, { nodeId, resourceId, position });
  }
  return [...nodes.values()];
}

/** Made of what the node is and where, so that no edit to another entry can change it. */
function nodeIdOf(resourceId: string, { x, y, z, layer }: Position): string {
  const id = `${resourceId}_${x}_${y}_${z}${layer === undefined ? "" : `@${layer}`}`;
  if (id.length <= MAX_ID_LENGTH) return id;
  const digest = `~${fnv1a64(id).toString(36)}`;
  // The cut must not leave half of a surrogate pair.
  return id.slice(0, MAX_ID_LENGTH - digest.length).replace(/\p{Surrogate}$/u, "") + digest;
}

function fnv1a64(text: string): bigint {
  const bytes = new TextEncoder().encode(text);
  return bytes.reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
}
