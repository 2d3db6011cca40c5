// Gives each saved head to the chain that it is of, and puts what follows in words.
import { existsSync } from "node:fs";
import { readHead } from "@sexton/db";
import { readLostPeriods, readWorldAuditHead } from "@sexton/db/audit-log";
import {
  checkHeads,
  closingAfter,
  connect,
  type Db,
  dataFiles,
  despiteDamage,
  formatHead,
  type Head,
  isWithin,
  type Mismatch,
  type Period,
  readFolderWorldId,
  readTogether,
  type StoredChain,
  storedChain,
} from "@sexton/sqlite";
import { headsOf, readImportedWorlds, readStaffChains, type StaffChain } from "@sexton/staff";
import { counted, grouped } from "../terminal/text.ts";

const moment = (timeMs: number) => `${new Date(timeMs).toISOString().slice(0, 19).replace("T", " ")} UTC`;

function ownerOf({ kind, worldId }: Pick<Head, "kind" | "worldId">): string {
  if (kind === "world") return `the world ${worldId}`;
  return worldId === null ? "a fleet's console" : `the console of ${worldId}`;
}

/** One folder against the saved heads, which may be those of a whole fleet. Call `world`, `staff` and then `finish`. */
export class HeadsCheck {
  /** The folder's own heads, to be saved. */
  readonly current: string[] = [];
  readonly #saved: readonly Head[];
  readonly #lost: readonly Period[];
  readonly #unchecked: Set<Head>;
  readonly #lines: string[] = [];
  readonly #problems: string[] = [];
  #held = 0;

  constructor(saved: readonly Head[], lost: readonly Period[]) {
    this.#saved = saved;
    this.#lost = lost;
    this.#unchecked = new Set(saved);
  }

  world(db: Db): void {
    this.#despiteDamage("the world's head", db, () => {
      const [{ worldId }, head] = [readHead(db), readWorldAuditHead(db)];
      if (head) this.current.push(formatHead(head));
      const heads = this.#take((saved) => saved.kind === "world" && saved.worldId === worldId);
      this.#check("World audit log", storedChain(db), heads, readLostPeriods(db));
      // Or renaming the world would be a way round its heads.
      if (heads.length === 0 && this.#saved.some(({ kind }) => kind === "world"))
        this.#problems.push(`This is the world ${worldId}, and every saved head of a world is another's`);
    });
  }

  staff(dataDir: string): void {
    const file = dataFiles(dataDir).staff;
    const homes = [readFolderWorldId(dataDir) ?? null];
    if (existsSync(file))
      closingAfter(connect(file, { readonly: true }), (db) =>
        this.#despiteDamage("the staff file's heads", db, () => {
          this.#checkStaff(readStaffChains(db));
          homes.push(...readImportedWorlds(db));
        }),
      );

    // A chain is known by its first row, so these are what rewriting that row leaves, or deleting the file.
    const orphans = this.#take((saved) => saved.kind === "staff" && homes.includes(saved.worldId));
    if (orphans.length === 0) return;
    const cause = existsSync(file)
      ? "began with another row. The file was rewritten or replaced, or they are another console's"
      : `was in ${file}, which is gone`;
    this.#problems.push(`Staff audit log: the chain of ${counted(orphans.length, "saved head")} ${cause}`);
  }

  finish(): { lines: string[]; problems: string[] } {
    if (this.#saved.length === 0) return { lines: [], problems: this.#problems };
    const checked = this.#saved.length - this.#unchecked.size;
    const lines = [`Checked ${grouped(checked)} of ${counted(this.#saved.length, "saved head")}.`, ...this.#lines];
    const others = [...new Set([...this.#unchecked].map(ownerOf))].join(", ");
    if (others) lines.push(`  ${grouped(this.#unchecked.size)} left for other folders: ${others}.`);
    const none = this.#held === 0 && this.#problems.length === 0;
    return { lines, problems: none ? ["No saved head vouches for anything in this folder"] : this.#problems };
  }

  #despiteDamage(subject: string, db: Db, check: () => void): void {
    const damage = despiteDamage(subject, () => {
      readTogether(db, check);
      return [];
    });
    this.#problems.push(...damage);
  }

  #take(isOurs: (head: Head) => boolean): Head[] {
    const heads = [...this.#unchecked].filter(isOurs);
    for (const head of heads) this.#unchecked.delete(head);
    return heads;
  }

  #checkStaff(chains: StaffChain[]): void {
    this.current.push(...headsOf(chains).map(({ text }) => text));
    // The file's own comes last, so that it leaves to an import the rows by which a copy of it went on elsewhere.
    for (const chain of chains.toReversed()) {
      const isShared = chain.imported && chain.chainId === chains[0]?.chainId;
      const has = ({ row, hash }: Head) => chain.rowsAt(row).some((stored) => stored.hash === hash);
      const heads = this.#take((saved) => saved.chainId === chain.chainId && (!isShared || has(saved)));
      this.#check(chain.imported ? `Staff audit log imported from ${chain.worldId}` : "Staff audit log", chain, heads);
    }
  }

  #check(name: string, chain: StoredChain, heads: Head[], claimed?: Period[]): void {
    const lastRow = chain.end?.row ?? 0;
    if (heads.length === 0) {
      if (lastRow > 0) this.#lines.push(`  ${name}: no head was checked.`);
      return;
    }
    const { held, heldRow, mismatches } = checkHeads(chain, heads, this.#lost);
    this.#held += held;
    const reach = held > 0 ? `, up to row ${grouped(heldRow)} of ${grouped(lastRow)}` : "";
    this.#lines.push(`  ${name}: ${grouped(held)} of ${grouped(heads.length)} matched${reach}.`);
    for (const mismatch of mismatches) {
      if (mismatch.verdict === "excused") this.#lines.push(`  ${name}: ${describe(mismatch, lastRow)}.`);
      else this.#problems.push(`${name}: ${describe(mismatch, lastRow, claimed)}`);
    }
  }
}

/** `claimed` is what the file says of its restores, if it is of a kind that records them. */
function describe(mismatch: Mismatch, lastRow: number, claimed?: Period[]): string {
  const { heads, heldRow, firstRow, fromMs, toMs, verdict } = mismatch;
  const when = [...new Set([fromMs, toMs].map(moment))].join(" to ");
  const subject = `${counted(heads, "head")} of ${when}`;
  const [first, last] = [heldRow + 1, firstRow].map(grouped);
  const where = heldRow + 1 >= firstRow ? `at row ${last}` : `somewhere in rows ${first} to ${last}`;
  if (verdict === "excused") return `${subject} excused by --lost. What was lost begins ${where}`;
  if (verdict === "rewritten")
    return `rewritten ${where}, against ${subject}. A restore would not have left rows dated as these are`;

  const state = firstRow > lastRow ? `the log ends at row ${grouped(lastRow)}` : "later rows have their numbers";
  return `rows are gone, from ${where.replace("at ", "")}, against ${subject}: ${state}. ${explainLoss(mismatch, claimed)}`;
}

function explainLoss({ fromMs, toMs }: Period, claimed?: Period[]): string {
  const advice = "If your own records show a restore, give the period that it lost with --lost";
  if (!claimed) return `A restore leaves this, and so does cutting the log. ${advice}`;
  const claim = claimed.find((period) => isWithin(period, fromMs) && isWithin(period, toMs));
  if (!claim)
    return `The file records no restore that lost them all, so it was cut, or an older copy put back. ${advice}`;
  const restore = `restored at ${moment(claim.toMs)} to how it was at ${moment(claim.fromMs)}`;
  return `The file says that it was ${restore}, but a forger could say so too. ${advice}`;
}
