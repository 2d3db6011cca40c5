import { statSync } from "node:fs";
import { UserError } from "@sexton/protocol";

const CAUSES: Record<string, string> = {
  ENOENT: "it doesn't exist",
  ENOTDIR: "it is a file; give the folder that holds the manifests",
  EACCES: "permission is denied",
  ELOOP: "its links form a loop",
};

export function unreadable(path: string, cause: string): UserError {
  return new UserError(`Can't read the manifests at ${path}: ${cause}`);
}

/** Turns a fault of the file system into an error that names the path and the cause. */
export function attempt<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    throw unreadable(path, CAUSES[String(error.code)] ?? error.message);
  }
}

export function sizeOf(file: string): number {
  const stats = attempt(file, (path) => statSync(path));
  // Reading a pipe or a device might never end.
  if (!stats.isFile()) throw unreadable(file, "it isn't a plain file");
  return stats.size;
}
