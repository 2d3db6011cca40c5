export * from "./call-backs.ts";
export * from "./forgotten.ts";
export * from "./incidents.ts";
export * from "./notes.ts";
export * from "./renumbered.ts";
export * from "./requests.ts";
export {
  type ApprovalReason,
  type Obstacle,
  type Plan,
  REQUEST_STATES,
  type RequestState,
  type Taking,
} from "./schema.ts";
