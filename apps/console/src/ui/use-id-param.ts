"use client";

import { useParams } from "next/navigation";
import { fromSegment } from "./path-segment";

/** The `[id]` of the page's path, which Next hands over still percent-encoded. */
export function useIdParam(): string {
  return fromSegment(decodeURIComponent(useParams<{ id: string }>().id));
}
