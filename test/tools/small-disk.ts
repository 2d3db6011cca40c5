// A file system that can really be filled. It is a tmpfs in a mount namespace of its own, which the kernel removes with
// the namespace's last process, so nothing stays mounted however the test ends.
import { readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { scratchDir } from "../harness/index.ts";
import { killServer, startServer } from "./programs.ts";

/** `cat` holds the namespace open until its input closes, which it does even if the test's process is killed. */
const MOUNT_AND_WAIT = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo "The disk is ready" && exec cat';

/**
 * Mounts the disk at `dir` for every `sexton` that the test starts from here on. Where this user may not mount, it skips
 * the test, or fails it in CI.
 */
export async function smallDisk({ skip, onTestFinished }: TestContext) {
  const dir = scratchDir();
  const holder = await startServer("unshare", ["--mount", "sh", "-c", MOUNT_AND_WAIT, dir], "The disk is ready").catch(
    (error: Error) => {
      const reason = `A full disk needs Linux, and root's right to make a mount namespace. ${error.message}`;
      if (["true", "1"].includes(process.env.CI ?? "")) throw new Error(reason);
      return skip(reason);
    },
  );

  // SQLite resolves the links in a path, so it can't use the way in through /proc: its process must join the namespace.
  const node = process.execPath;
  const nodeInside = join(scratchDir(), "node");
  writeFileSync(nodeInside, `#!/bin/sh\nexec nsenter --target ${holder.pid} --mount "${node}" "$@"\n`, { mode: 0o700 });
  process.execPath = nodeInside;
  onTestFinished(() => {
    process.execPath = node;
    return killServer(holder);
  });

  const fromOutside = `/proc/${holder.pid}/root${dir}`;
  const ballast = join(fromOutside, "ballast");
  return {
    dir,
    fill({ spareBytes = 0 } = {}): void {
      const { bavail, bsize } = statfsSync(fromOutside);
      try {
        writeFileSync(ballast, Buffer.alloc(bavail * bsize - spareBytes));
      } catch (error) {
        // A running worker took some of the room first.
        if (!String(error).includes("ENOSPC")) throw error;
      }
    },
    makeRoom: () => rmSync(ballast),
    files: () =>
      readdirSync(fromOutside, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => name),
  };
}
