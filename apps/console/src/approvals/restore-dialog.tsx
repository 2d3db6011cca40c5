"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { TicketField } from "../ui/action-dialog";
import type { Outputs } from "../ui/api";
import { api, describeFailure, LIVE, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SubmitButton, TextField } from "../ui/form";
import { Notice } from "../ui/notice";
import { useCommandId } from "../ui/use-command-id";
import { EarlierPayments } from "./earlier-payments";
import { nameIn, PlanView } from "./item-groups";
import { Outcome } from "./outcome";
import { approvalReasons, itemsOf, valueOfPlan } from "./plan";
import { RequestLink, Takers } from "./request-cells";
import { ChoiceList, useChoices } from "./restore-choices";
import { explainReasons, OBSTACLES } from "./wording";

export type RestoreOptions = Outputs["approvals"]["restoreOptions"];
type Request = Outputs["approvals"]["request"];

export function RestoreDialog({ options, disabled }: { options: RestoreOptions; disabled: boolean }) {
  const [open, setOpen] = useState(false);
  const [result, setResult] = useState<Request>();
  const queryClient = useQueryClient();

  function toggle(next: boolean) {
    setOpen(next);
    if (next) setResult(undefined);
    else void queryClient.invalidateQueries();
  }

  const trigger = (
    <Button variant={disabled ? "secondary" : "primary"} disabled={disabled}>
      Restore…
    </Button>
  );
  const description = result ? (
    <>
      This is kept as <RequestLink id={result.id}>request {result.id}</RequestLink>.
    </>
  ) : (
    "The items go to the player's delivery, and from there into their inventory. None can come back twice."
  );
  return (
    <Dialog
      open={open}
      onOpenChange={toggle}
      trigger={trigger}
      title={`Restore ${options.playerName}'s items`}
      description={description}
      wide
    >
      {result ? (
        <RestoreResult first={result} close={() => toggle(false)} />
      ) : (
        <RestoreForm first={options} done={setResult} />
      )}
    </Dialog>
  );
}

function RestoreForm({ first, done }: { first: RestoreOptions; done: (request: Request) => void }) {
  const { deathId } = first;
  const live = useQuery(trpc.approvals.restoreOptions.queryOptions({ deathId }, LIVE));
  // Once sent, the form stops following the world, which its own restore changes: a second try must match the first.
  const [sentWith, setSentWith] = useState<RestoreOptions>();
  const options = sentWith ?? live.data ?? first;
  const { lost, taken, fromTakers, valid, plan } = useChoices(options.death, options.returnable);
  const [ticket, setTicket] = useState("");
  const withCommandId = useCommandId();
  const items = itemsOf(plan);
  const reasons = items.length > 0 ? approvalReasons(plan, options.allowance, options.death) : [];

  async function submit(field: FieldReader) {
    const input = {
      deathId,
      items,
      maxMinted: plan.minted,
      takings: plan.takers,
      reason: field("reason"),
      ticket: field("ticket"),
    };
    setSentWith(options);
    try {
      done(await withCommandId((commandId) => api.approvals.restore.mutate({ ...input, commandId })));
    } catch (error) {
      if (describeFailure(error).code !== "UNREACHABLE") setSentWith(undefined);
      void live.refetch();
      throw error;
    }
  }

  const takenNote = (
    <>
      By <Takers takers={options.takers} />. Ticking one mints a copy, which needs approval.
    </>
  );
  return (
    <Form onSubmit={submit}>
      <div className="grid gap-4 sm:grid-cols-[minmax(0,6fr)_minmax(0,5fr)] sm:*:max-h-[42vh] sm:*:overflow-y-auto">
        <div className="-mx-1 flex flex-col gap-3 px-1 py-3">
          <ChoiceList title="Lost" lines={lost} bulk />
          {fromTakers.map(({ playerId, lines }) => (
            <ChoiceList
              key={playerId}
              title={`Take back from ${nameIn(options.takers, playerId)}`}
              note="They took these and still hold as many. Ticking one moves it back, which needs approval."
              lines={lines}
              bulk
            />
          ))}
          <ChoiceList title="Taken by other players" note={takenNote} lines={taken} />
          {lost.length + taken.length + fromTakers.length === 0 && (
            <p className="text-muted">Nothing is left to restore.</p>
          )}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it */}
        <section aria-label="Preview" tabIndex={0} className="rounded-lg border bg-subtle p-3">
          {items.length > 0 ? (
            <PlanView plan={plan} holders={options.takers} />
          ) : (
            <p className="text-muted">Nothing is chosen.</p>
          )}
        </section>
      </div>
      {reasons.length > 0 && (
        <Notice tone="warn">
          An admin other than you must approve this, because{" "}
          {explainReasons(reasons, valueOfPlan(plan), options.allowance)}.
        </Notice>
      )}
      {reasons.length === 0 && options.obstacle && (
        <Notice>These will wait in the delivery {OBSTACLES[options.obstacle]}.</Notice>
      )}
      <div className="grid gap-4 sm:grid-cols-[minmax(0,1fr)_12rem]">
        <TextField name="reason" label="Reason" hint="Goes in the audit log, under your name." autoFocus />
        <TicketField onChange={setTicket} />
      </div>
      <EarlierPayments playerId={options.playerId} items={items} ticket={ticket} />
      <DialogFooter>
        <SubmitButton disabled={!valid || items.length === 0}>
          {reasons.length > 0 ? "Ask for approval" : "Restore"}
        </SubmitButton>
      </DialogFooter>
    </Form>
  );
}

function RestoreResult({ first, close }: { first: Request; close: () => void }) {
  const { data = first } = useQuery(trpc.approvals.request.queryOptions({ id: first.id }, LIVE));
  return (
    <div className="flex flex-col gap-4">
      <Outcome request={data} />
      {data.state !== "delivered" && <PlanView plan={data.asked} holders={data.holders} />}
      <Button className="self-end" onClick={close}>
        Done
      </Button>
    </div>
  );
}
