"use client";

import type { ItemStack } from "@sexton/protocol";
import { foldName } from "@sexton/protocol";
import { type CarriedItem, totalItems, totalValue } from "@sexton/sim";
import { keepPreviousData, useQueries, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { TicketField } from "../ui/action-dialog";
import { api, describeFailure, type Outputs, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SubmitButton, TextAreaField } from "../ui/form";
import { formatNumber } from "../ui/format";
import { useGo } from "../ui/links";
import { Notice } from "../ui/notice";
import { Picker } from "../ui/picker";
import { useCan } from "../ui/status";
import { useCommandId } from "../ui/use-command-id";
import { TicketAndPayments } from "./earlier-payments";
import { type Named, Total } from "./item-groups";
import { unitsIn, within, without } from "./plan";
import { allValid, ChoiceList, chosenOf, type Line, useLines } from "./restore-choices";

const MOST_LINES = 30;

interface ConfiscateProps {
  /** The most that may be taken from each, all ticked at first. With no `items`, anything they hold, none ticked. */
  takings: (Named & { items?: readonly ItemStack[] })[];
  victim?: Named;
  label?: string;
}

/** Asks to take items from one player or several, and to return them to a victim or destroy them. */
export function ConfiscateButton({ label = "Take back…", ...form }: ConfiscateProps) {
  const [open, setOpen] = useState(false);
  if (!useCan("requestConfiscation")) return null;
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={<Button>{label}</Button>}
      title="Take items back"
      description="Nothing happens until an admin other than you approves. Each player then loses all that is ticked for them, or nothing if they don't hold it all."
    >
      <ConfiscateForm {...form} close={() => setOpen(false)} />
    </Dialog>
  );
}

export function ConfiscateFromPlayer(player: Named) {
  return <ConfiscateButton label="Ask to confiscate" takings={[player]} />;
}

function ConfiscateForm({ close, ...first }: ConfiscateProps & { close: () => void }) {
  // The page behind may refresh, and the form must not change under the hand.
  const [takings] = useState(first.takings);
  const [victim, setVictim] = useState(first.victim);
  const [search, setSearch] = useState("");
  const [go, queryClient, withCommandId, linesOf] = [useGo(), useQueryClient(), useCommandId(), useLines()];
  const holdings = useQueries({
    queries: takings.map(({ playerId }) =>
      trpc.approvals.holdings.queryOptions({ playerId }, { gcTime: 0, refetchOnWindowFocus: false }),
    ),
  });
  const holders = takings.map(({ items: limit, ...holder }, index) => {
    const held: CarriedItem[] = holdings[index]?.data ?? [];
    const gone = limit && holdings[index]?.data ? unitsIn(without(totalItems(limit), held)) : 0;
    return {
      ...holder,
      gone,
      lines: linesOf(holder.playerId, limit ? within(held, limit) : held, !!limit),
    };
  });
  const lines = holders.flatMap((holder) => holder.lines);
  const items = chosenOf(lines);
  const failure = holdings.find(({ error }) => error)?.error;
  const loading = holdings.some(({ isPending }) => isPending);

  async function submit(field: FieldReader) {
    const chosen = holders.map(({ playerId, lines }) => ({ playerId, items: chosenOf(lines) }));
    const input = {
      takings: chosen.filter(({ items }) => items.length > 0),
      toPlayerId: victim?.playerId,
      reason: field("reason"),
      ticket: field("ticket"),
    };
    const { id } = await withCommandId((commandId) => api.approvals.confiscate.mutate({ ...input, commandId }));
    close();
    void queryClient.invalidateQueries();
    go(`/approvals/${id}`);
  }

  return (
    <Form onSubmit={submit}>
      {failure && <Notice tone="bad">{describeFailure(failure).message}</Notice>}
      {lines.length > MOST_LINES && (
        <input
          aria-label="Find an item"
          placeholder="Find an item"
          className="input"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <div className="-mx-1 flex max-h-[42vh] flex-col gap-3 overflow-y-auto px-1">
        {loading ? (
          <p className="text-muted">Reading what they hold…</p>
        ) : (
          holders.map((holder) => <Holder key={holder.playerId} {...holder} search={search} />)
        )}
      </div>
      <Total value={totalValue(items)} />
      <Destination victim={victim} setVictim={setVictim} />
      {victim ? <TicketAndPayments playerId={victim.playerId} items={items} /> : <TicketField />}
      <TextAreaField name="reason" label="Reason" hint="Goes in the audit log, under your name." />
      <DialogFooter>
        <SubmitButton disabled={loading || items.length === 0 || !allValid(lines)}>Ask for approval</SubmitButton>
      </DialogFooter>
    </Form>
  );
}

/** A bank can hold thousands of lines, so only the most valuable that match are shown, with all that are ticked. */
function Holder({ name, lines, gone, search }: Named & { lines: Line[]; gone: number; search: string }) {
  if (lines.length === 0) {
    return (
      <p className="text-muted">
        <bdi>{name}</bdi> holds {gone > 0 ? "none of these items" : "nothing"}.
      </p>
    );
  }
  const wanted = foldName(search);
  const matching = lines.filter(({ item }) => foldName(`${item.name} ${item.instanceId ?? ""}`).includes(wanted));
  const first = new Set(matching.slice(0, MOST_LINES));
  const shown = lines.filter((line) => line.ticked || first.has(line));
  const note = [
    gone > 0 && `They no longer hold ${formatNumber(gone)} of the units.`,
    shown.length < lines.length && `Showing ${formatNumber(shown.length)} of ${formatNumber(lines.length)}.`,
  ].filter(Boolean);
  return <ChoiceList title={`From ${name}`} note={note.join(" ")} lines={shown} bulk />;
}

function usePlayerChoices(name: string) {
  const found = useQuery(trpc.support.players.queryOptions({ name }, { placeholderData: keepPreviousData }));
  return {
    choices: found.data?.rows.map(({ playerId, name }) => ({ id: playerId, label: name, note: playerId })),
    fresh: found.isSuccess && !found.isPlaceholderData,
    error: found.error,
  };
}

function Destination({ victim, setVictim }: { victim?: Named; setVictim: (victim?: Named) => void }) {
  const queryClient = useQueryClient();
  function pick(playerId: string) {
    const lists = queryClient.getQueriesData<Outputs["support"]["players"]>(trpc.support.players.pathFilter());
    const found = lists.flatMap(([, page]) => page?.rows ?? []).find((player) => player.playerId === playerId);
    setVictim({ playerId, name: found?.name ?? playerId });
  }
  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <p className="wrap-anywhere font-medium" aria-live="polite">
        {victim ? (
          <>
            They are returned to <bdi>{victim.name}</bdi>.
          </>
        ) : (
          "They are destroyed."
        )}
      </p>
      <div className="flex gap-2">
        {victim && (
          <Button size="small" onClick={() => setVictim(undefined)}>
            Destroy instead
          </Button>
        )}
        <Picker
          trigger={<Button size="small">Return to…</Button>}
          label="Player's name"
          useChoices={usePlayerChoices}
          onPick={pick}
        />
      </div>
    </div>
  );
}
