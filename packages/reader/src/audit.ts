// The world's half of the audit log.
import {
  findNamesakes,
  listWorldAuditValues,
  readLastWorldAuditId,
  readWorldAuditHead,
  searchWorldAudit,
} from "@sexton/db/audit-log";
import { readPlayerName } from "@sexton/db/live";
import { withText } from "@sexton/sqlite";
import { z } from "zod";
import { question, router } from "./question.ts";

const search = z.object({
  action: z.string().optional(),
  playerIds: z.array(z.string()).optional(),
  actor: z.string().optional(),
  ticket: z.string().optional(),
  staffOnly: z.boolean().optional(),
  outcome: z.enum(["succeeded", "failed"]).optional(),
  fromMs: z.number().optional(),
  toMs: z.number().optional(),
  before: z.object({ timeMs: z.int(), id: z.int() }).optional(),
  lastId: z.int().optional(),
  once: z.boolean().optional(),
  approvedBy: z.string().optional(),
  givenTo: z.string().optional(),
  limit: z.int().min(1),
});

export const auditRouter = router({
  /** Newest first. */
  search: question(search, ({ db, catalog }, search) => searchWorldAudit(db, catalog, search)),

  lastId: question(z.void(), ({ db }) => readLastWorldAuditId(db)),

  /** Null while the log is empty. */
  head: question(z.void(), ({ db }) => {
    const head = readWorldAuditHead(db);
    return head && withText(head);
  }),

  choices: question(z.void(), ({ db }) => ({
    actions: listWorldAuditValues(db, "action"),
    actors: listWorldAuditValues(db, "actor"),
  })),

  /** The ids of the players whom this id, name or part of a name stands for. */
  playersNamed: question(z.object({ name: z.string() }), ({ db }, { name }) => findNamesakes(db, name)),

  playerNames: question(z.object({ playerIds: z.array(z.string()) }), ({ db }, { playerIds }) =>
    playerIds.map((playerId) => [playerId, readPlayerName(db, playerId)] as const),
  ),
});
