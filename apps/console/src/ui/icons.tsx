"use client";

import { createLucideIcon } from "lucide-react";

export const GravestoneIcon = createLucideIcon("gravestone", [
  ["path", { d: "M6 20V10a6 6 0 0 1 12 0v10", key: "stone" }],
  ["path", { d: "M3 20h18", key: "ground" }],
  ["path", { d: "M10 11h4", key: "name" }],
]);

export function Logo() {
  return (
    <span className="grid size-7 shrink-0 place-items-center rounded-md bg-accent-solid text-on-solid">
      <GravestoneIcon className="size-4.5" />
    </span>
  );
}
