"use client";

import type { Fault } from "@sexton/client";
import { useQuery } from "@tanstack/react-query";
import { api, trpc } from "../frame/api";
import { ActionDialog } from "../ui/action-dialog";
import { TextField } from "../ui/form";
import { Section } from "../ui/page";

interface FaultButton {
  fault: Fault["fault"];
  label: string;
  effect: string;
  amount?: { name: "count" | "ms"; label: string; initial: number };
}

const FAULTS: FaultButton[] = [
  {
    fault: "slow_tick",
    label: "Slow a tick",
    effect: "The next tick takes longer, which shows on the ops page.",
    amount: { name: "ms", label: "Milliseconds to add", initial: 2000 },
  },
  {
    fault: "death_save",
    label: "Fail saves",
    effect: "The next saves after a death fail. One is mended by its retry; two in a row are audited.",
    amount: { name: "count", label: "Saves to fail", initial: 1 },
  },
  {
    fault: "tick_commit",
    label: "Fail commits",
    effect: "The next tick commits fail. The world holds still until one succeeds.",
    amount: { name: "count", label: "Commits to fail", initial: 3 },
  },
  {
    fault: "crash_after_commit",
    label: "Crash the worker",
    effect: "The worker is killed after it commits the next death, before it saves holdings. It won't restart itself.",
  },
];

export function Faults() {
  const { data: allowed, isError } = useQuery(
    trpc.lab.faultsAllowed.queryOptions(undefined, { refetchInterval: 5000 }),
  );
  if (isError) return <p className="text-muted">Faults can't be injected while the worker isn't answering.</p>;
  if (allowed === undefined) return null;
  if (!allowed) {
    return (
      <p className="text-muted">
        To inject faults from here, start the worker with <code className="text-xs">--allow-faults</code>.
      </p>
    );
  }
  return (
    <Section title="Faults" description="These hit the live world, real players included" flush>
      <ul className="grid grid-cols-2 gap-px bg-line xl:grid-cols-4">
        {FAULTS.map((button) => (
          <li key={button.fault} className="flex flex-col items-start gap-2 bg-surface p-4">
            <InjectFault {...button} />
            <p className="text-muted">{button.effect}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function InjectFault({ fault, label, effect, amount }: FaultButton) {
  return (
    <ActionDialog
      permission="injectFaults"
      size="small"
      danger
      label={label}
      title={`${label} on the live world`}
      effect={effect}
      send={({ reason }, field) =>
        api.lab.injectFault.mutate({ fault, reason, ...(amount && { [amount.name]: Number(field(amount.name)) }) })
      }
      done={() => "The fault is armed."}
    >
      {amount && (
        <TextField name={amount.name} label={amount.label} type="number" min={1} defaultValue={amount.initial} />
      )}
    </ActionDialog>
  );
}
