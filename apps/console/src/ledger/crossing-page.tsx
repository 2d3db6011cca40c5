"use client";

import { useQuery } from "@tanstack/react-query";
import { useQueryStates } from "nuqs";
import { trpc } from "../ui/api";
import { Page } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { CROSSING } from "./filters";
import { LEDGER, TransactionView } from "./transaction-page";

/** This world's end of a hop or a parcel, for links from the other, which doesn't know its number. */
export function CrossingPage() {
  const [{ parcelId, ...hop }] = useQueryStates(CROSSING);
  const query = useQuery(trpc.ledger.crossing.queryOptions(parcelId === null ? hop : { parcelId }));
  const header = { title: parcelId === null ? `Hop ${hop.hop} of ${hop.playerId}` : "Parcel", parent: LEDGER };
  const nothing = (
    <Page {...header}>
      <div className="card">
        <Empty title="This world's ledger has nothing of it">
          It has not arrived, it carried nothing, or the world has gone back to a backup from before it.
        </Empty>
      </div>
    </Page>
  );
  return (
    <RecordPage query={query} {...header}>
      {(transaction) => (transaction === null ? nothing : <TransactionView id={String(transaction)} />)}
    </RecordPage>
  );
}
