// Transfers and parcels as text: `transfer1.HEAD.CARGO.CHECKSUM`, where the two middle parts are JSON in base64url.
// Being ASCII, a transfer takes the same room in a request whichever language writes the JSON around it.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { hopSchema, idSchema, type Refusal, refuse } from "@sexton/protocol";
import { z } from "zod";
import type { ParcelAddress, Route } from "./records.ts";

export interface Transfer extends Route {
  name: string;
  cargo: string;
}

export interface SentParcel extends ParcelAddress {
  cargo: string;
}

const route = { playerId: idSchema, home: idSchema, hop: hopSchema, fromWorld: idSchema, toWorld: idSchema };

interface Format<Head> {
  noun: string;
  tag: string;
  head: z.ZodType<Head>;
}

export const TRANSFER: Format<Omit<Transfer, "cargo">> = {
  noun: "transfer",
  tag: "transfer1",
  head: z.object({ ...route, name: z.string() }),
};

export const PARCEL: Format<ParcelAddress> = {
  noun: "parcel",
  tag: "parcel1",
  head: z.object({ ...route, parcelId: idSchema }),
};

/** Above what any valid head takes, so that reading one costs little whatever was sent. */
const MAX_HEAD_LENGTH = 8192;
const CHECKSUM_BYTES = 16;
/** `fromCharCode` takes its bytes as arguments, which the stack must hold. */
const BYTES_PER_CALL = 8192;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true });

const checksumOf = (text: string) => bytesToHex(sha256(encoder.encode(text)).subarray(0, CHECKSUM_BYTES));

function encode(text: string): string {
  const bytes = encoder.encode(text);
  let binary = "";
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL)
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BYTES_PER_CALL));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Undefined unless it is UTF-8 in base64url. */
function decode(encoded: string): string | undefined {
  try {
    const binary = atob(encoded.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Undefined unless it is JSON. */
export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

function seal<Head>({ tag, head }: Format<Head>, fields: Head & { cargo: string }): string {
  const text = `${tag}.${encode(JSON.stringify(head.parse(fields)))}.${encode(fields.cargo)}`;
  return `${text}.${checksumOf(text)}`;
}

export const sealTransfer = (transfer: Transfer) => seal(TRANSFER, transfer);
export const sealParcel = (parcel: SentParcel) => seal(PARCEL, parcel);

/** Tells one transfer from any other. It leaves out the name, so that erasing that at one end changes nothing. */
export function digestOf({ playerId, home, hop, fromWorld, toWorld, cargo }: Omit<Transfer, "name">): string {
  return checksumOf(JSON.stringify([playerId, home, hop, fromWorld, toWorld]) + cargo);
}

/** What the text says of itself, unchecked. */
export function peek<Head>({ tag, head }: Format<Head>, text: string): Head | undefined {
  const [given, encoded = ""] = text.slice(0, MAX_HEAD_LENGTH).split(".", 2);
  return given === tag ? head.safeParse(parseJson(decode(encoded))).data : undefined;
}

export function unseal<Head>(format: Format<Head>, text: string): (Head & { cargo: string }) | Refusal {
  const { noun, tag } = format;
  const invalid = (problem: string) => refuse("invalid_command", `${noun}: ${problem}`);
  const [given = "", , encoded = "", checksum = ""] = text.split(".", 4);
  if (given !== tag) {
    const isLater = given.startsWith(noun) && /^\d+$/.test(given.slice(noun.length));
    return invalid(isLater ? "it was made by a newer Sexton. Upgrade this world" : `this is not a ${noun}`);
  }
  if (checksum !== checksumOf(text.slice(0, -checksum.length - 1)))
    return invalid("it fails its checksum, so it was cut short or changed on the way");
  const [head, cargo] = [peek(format, text), decode(encoded)];
  return head && cargo !== undefined ? { ...head, cargo } : invalid("it can't be read");
}
