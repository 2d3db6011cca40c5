import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createStaffDb } from "../open.ts";

/** A staff file that lasts for one test. */
export function scratchStaff() {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-staff-"));
  const db = createStaffDb(dataDir);
  onTestFinished(() => {
    db.$client.close();
    rmSync(dataDir, { recursive: true });
  });
  return { dataDir, db };
}
