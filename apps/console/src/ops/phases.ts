import type { TickPhase } from "@sexton/reader";

interface Phase {
  phase: TickPhase;
  label: string;
  /** The theme has no six colours that mean nothing, so these are the charts' own. They suit both themes. */
  color: string;
}

/** In the order that a tick runs them. */
export const PHASES: Phase[] = [
  { phase: "input", label: "Input", color: "#7479e8" },
  { phase: "player_respawns", label: "Player respawns", color: "#d47cc0" },
  { phase: "resource_respawns", label: "Resource respawns", color: "#93b344" },
  { phase: "cleanup", label: "Cleanup", color: "#dfa23f" },
  { phase: "commit", label: "Commit", color: "#3aa7bf" },
  { phase: "save", label: "Save", color: "#9498a8" },
];
