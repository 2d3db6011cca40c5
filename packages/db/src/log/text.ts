import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { addChecksum, checkChecksum } from "@sexton/sqlite";

/** Higher levels cost more time than the bytes that they save are worth. */
const LEVEL_1 = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** `label` names the text in an error, and is covered by the checksum. */
export function packText(text: string, label: string): Buffer {
  return addChecksum(brotliCompressSync(text, LEVEL_1), label);
}

export function unpackText(packed: Buffer, label: string): string {
  return brotliDecompressSync(checkChecksum(packed, label)).toString();
}
