export * from "./incidents.ts";
export * from "./notes.ts";
export * from "./requests.ts";
export { type Ground, type Obstacle, type Plan, REQUEST_STATES, type RequestState } from "./schema.ts";
