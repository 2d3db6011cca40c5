import { relay, router } from "../server/trpc";

export const ledgerRouter = router({
  transactions: relay("read", (reader) => reader.ledger.transactions),
  transaction: relay("read", (reader) => reader.ledger.transaction),
  unit: relay("read", (reader) => reader.ledger.unit),
  unitLife: relay("read", (reader) => reader.ledger.unitLife),
  trace: relay("read", (reader) => reader.ledger.trace),
});
