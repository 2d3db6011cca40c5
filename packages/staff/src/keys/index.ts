export { type Authentication, authenticateKey } from "./authenticate.ts";
export { definitionOf, type KeyCopy, type KeyOrder, listKeyCopies, noteKeyCopy, reconcileKeys } from "./copies.ts";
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
