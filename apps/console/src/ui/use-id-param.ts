"use client";

import { useParams } from "next/navigation";

/** The `[id]` of the page's path, which Next hands over still percent-encoded. */
export function useIdParam(): string {
  return decodeURIComponent(useParams<{ id: string }>().id);
}
