import { setImmediate } from "node:timers/promises";
import { EXPORT_SECTIONS, type ExportPage } from "@sexton/db/personal";
import type { personalRouter } from "./personal.ts";

type Reader = { personal: ReturnType<typeof personalRouter.createCaller> };
type Head = Awaited<ReturnType<Reader["personal"]["exportHead"]>>;

/**
 * One JSON object, in pieces, with a record on each line. It is read only as fast as it is taken, and no transaction
 * stays open meanwhile. `staffRecords` are the lists that the staff file adds.
 */
export async function* writePlayerExport(
  reader: Reader,
  head: Head,
  staffRecords: Record<string, Iterable<unknown>>,
): AsyncGenerator<string> {
  const fields = Object.entries(head).map(([field, value]) => `"${field}": ${JSON.stringify(value)}`);
  yield `{\n${fields.join(",\n")}`;
  for (const section of EXPORT_SECTIONS) yield* writeList(section, readSection(reader, head, section));
  for (const [section, rows] of Object.entries(staffRecords)) yield* writeList(section, rows);
  yield "\n}\n";
}

async function* writeList(name: string, rows: AsyncIterable<unknown> | Iterable<unknown>): AsyncGenerator<string> {
  yield `,\n"${name}": [`;
  let separator = "";
  for await (const row of rows) {
    yield `${separator}\n  ${JSON.stringify(row)}`;
    separator = ",";
  }
  yield separator ? "\n]" : "]";
}

async function* readSection(
  { personal }: Reader,
  { player: { playerId }, tick }: Head,
  section: (typeof EXPORT_SECTIONS)[number],
): AsyncGenerator<unknown> {
  for (let after: number | null = 0; after !== null; ) {
    const page: ExportPage = await personal.exportPage({
      section,
      playerId,
      after,
      lastTick: tick,
    });
    yield* page.rows;
    after = page.next;
    // Lets other requests in, however fast this one is being read.
    await setImmediate();
  }
}
