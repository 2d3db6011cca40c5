import { createHash } from "node:crypto";
import { randomSecret } from "../secrets.ts";

/** With a prefix, by which a scanner can find one that was committed. */
export const generateKey = () => `sxk_${randomSecret(32)}`;

/** 256 random bits need no slow hash, and the time that a look-up by hash takes says nothing of the key. */
export const hashKey = (key: string) => createHash("sha256").update(key).digest("hex");
