import { isFormat1, openWorldInAnyFormat, readingAtLength, readingConvertedCopy } from "@sexton/db";
import { closingAfter, type Db, explainingProblems } from "@sexton/sqlite";
import { withProgress } from "./terminal/progress.ts";

/**
 * Opens a world read-only for the length of `read`, with storage's errors put in words. A format 1 world is read
 * through a temporary copy in format 2, and `original` is then the file that it was made from.
 */
export function readingWorld<T>(dataDir: string, read: (db: Db, original?: Db) => T, { atLength = false } = {}): T {
  return closingAfter(openWorldInAnyFormat(dataDir), (stored) =>
    explainingProblems(stored.$client.name, () => {
      const mustConvert = isFormat1(stored);
      if (!mustConvert && !atLength) return read(stored);
      return withProgress((report) => {
        const onWarning = (warning: string) => console.error(`warning: ${warning}`);
        return readingAtLength(stored, { onProgress: report, onWarning }, (steady) => {
          if (!mustConvert) return read(steady);
          return readingConvertedCopy(
            steady,
            (copy) => read(copy, steady),
            (doing) => report(`${doing}, in a temporary copy`),
          );
        });
      });
    }),
  );
}
