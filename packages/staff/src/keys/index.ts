export { type Authentication, authenticateKey } from "./authenticate.ts";
export {
  addKey,
  confirmKey,
  isForWorkers,
  type Key,
  listKeys,
  type NewKey,
  newKeySchema,
  requireKey,
  revokeKey,
} from "./keys.ts";
export { generateKey, hashKey } from "./secret.ts";
