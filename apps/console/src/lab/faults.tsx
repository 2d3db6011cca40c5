"use client";

import { MAX_FAULT_MS } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { ActionDialog } from "../ui/action-dialog";
import { api, trpc } from "../ui/api";
import { TextField } from "../ui/form";
import { Section } from "../ui/page";
import { readWholeField } from "../ui/read-number";

interface FaultButton {
  fault: Parameters<typeof api.lab.injectFault.mutate>[0]["fault"];
  label: string;
  effect: string;
  amount?: { name: "count" | "ms"; label: string; initial: number; most: number };
}

const MOST_FAILURES = 1000;

const FAULTS: FaultButton[] = [
  {
    fault: "slow_tick",
    label: "Slow a tick",
    effect: "The next tick takes longer, which shows on the ops page.",
    amount: { name: "ms", label: "Milliseconds to add", initial: 2000, most: MAX_FAULT_MS },
  },
  {
    fault: "death_save",
    label: "Fail saves",
    effect: "The next saves after a death fail. One is mended by its retry; two in a row are audited.",
    amount: { name: "count", label: "Saves to fail", initial: 1, most: MOST_FAILURES },
  },
  {
    fault: "tick_commit",
    label: "Fail commits",
    effect: "The next tick commits fail. The world holds still until one succeeds.",
    amount: { name: "count", label: "Commits to fail", initial: 3, most: MOST_FAILURES },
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
        api.lab.injectFault.mutate({
          fault,
          reason,
          ...(amount && { [amount.name]: readWholeField(field, amount.name, amount.most) }),
        })
      }
      done={() => "The fault is armed."}
    >
      {amount && (
        <TextField name={amount.name} label={amount.label} inputMode="numeric" defaultValue={amount.initial} />
      )}
    </ActionDialog>
  );
}
