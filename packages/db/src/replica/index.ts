export { Restore } from "../history/restore.ts";
export {
  markSuperseded,
  refuseSuperseded,
  supersededError,
  untilSuperseded,
  whySuperseded,
} from "../world/superseded.ts";
export { hasWriter, lockDataFolder, type WriterLock } from "../world/writer-lock.ts";
export { readWorldStamp, type WorldStamp } from "./stamp.ts";
