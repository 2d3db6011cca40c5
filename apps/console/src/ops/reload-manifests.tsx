"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, type Outputs, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SubmitButton, TextAreaField } from "../ui/form";
import { formatNumber, plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { QueryView } from "../ui/query-view";
import { useCan } from "../ui/status";
import { useToast } from "../ui/toasts";

type ManifestChanges = Outputs["ops"]["reloadManifests"]["changes"];

export function ReloadManifests() {
  const [open, setOpen] = useState(false);
  if (!useCan("reloadManifests")) return null;
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={<Button>Reload manifests…</Button>}
      title="Reload the manifests"
      description="The worker reads its manifests folder again, and swaps it in between two ticks. Nobody is logged out."
      wide
    >
      <ReloadForm close={() => setOpen(false)} />
    </Dialog>
  );
}

/** Each opening reads the folder afresh, and what it shows then stays still until it is confirmed. */
const ONCE = { gcTime: 0, refetchOnWindowFocus: false, refetchOnReconnect: false };

function ReloadForm({ close }: { close: () => void }) {
  const preview = useQuery(trpc.ops.previewReload.queryOptions(undefined, ONCE));
  const toast = useToast();
  const { data } = preview;
  const digest = data?.valid && groupsOf(data.changes).length > 0 ? data.digest : undefined;

  async function submit(field: FieldReader) {
    if (digest === undefined) return;
    try {
      const { tick } = await api.ops.reloadManifests.mutate({ digest, reason: field("reason") });
      close();
      toast(`The world runs on the new manifests from tick ${formatNumber(tick ?? 0)}.`);
    } catch (error) {
      void preview.refetch();
      throw error;
    }
  }

  return (
    <Form onSubmit={submit}>
      <QueryView query={preview}>
        {(result) => (result.valid ? <Changes {...result} /> : <Problems text={result.problems} />)}
      </QueryView>
      <TextAreaField name="reason" label="Reason" hint="Goes in the audit log, under your name." />
      <DialogFooter>
        <SubmitButton disabled={digest === undefined}>Reload</SubmitButton>
      </DialogFooter>
    </Form>
  );
}

function Scrolling({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it
      tabIndex={0}
      className="wrap-anywhere flex max-h-[42vh] flex-col gap-3.5 overflow-y-auto rounded-lg border bg-subtle p-3"
    >
      {children}
    </section>
  );
}

function Problems({ text }: { text: string }) {
  return (
    <>
      <Notice tone="bad">These manifests have errors, so they can't be loaded. The world keeps the old ones.</Notice>
      <Scrolling label="Problems">
        <pre className="whitespace-pre-wrap text-xs">{text}</pre>
      </Scrolling>
    </>
  );
}

function Changes({ changes, warnings }: { changes: ManifestChanges; warnings: string[] }) {
  const groups = groupsOf(changes);
  if (groups.length === 0) return <Notice>The folder holds what the world already runs on.</Notice>;
  return (
    <Scrolling label="Changes">
      {[...groups, { title: "Warnings", count: warnings.length, lines: warnings.map((text) => ({ text })) }].map(
        (group) => (
          <ChangeGroup key={group.title} {...group} />
        ),
      )}
    </Scrolling>
  );
}

interface Group {
  title: string;
  note?: string;
  count: number;
  /** The first few of `count`. */
  lines: { text: string; id?: string; change?: string }[];
}

function ChangeGroup({ title, note, count, lines }: Group) {
  if (count === 0) return null;
  return (
    <div>
      <h3 className="font-medium">
        {title} <span className="text-muted tabular-nums">{formatNumber(count)}</span>
      </h3>
      {note && <p className="text-muted text-xs">{note}</p>}
      <ul aria-label={title} className="mt-1.5 flex flex-col gap-0.5 border-l-2 pl-2.5">
        {lines.map(({ text, id, change }) => (
          <li key={id ?? text} className="flex justify-between gap-3">
            <span>
              <bdi>{text}</bdi> {id && <bdi className="text-muted text-xs">{id}</bdi>}
            </span>
            <span className="text-right tabular-nums">{change}</span>
          </li>
        ))}
        {count > lines.length && <li className="text-muted">And {plural(count - lines.length, "other")}</li>}
      </ul>
    </div>
  );
}

function groupsOf({ added, removed, repriced, redefined, rules, ...others }: ManifestChanges): Group[] {
  const lineOf = ({ itemId, name }: { itemId: string; name: string }) => ({ text: name, id: itemId });
  const items = ({ count, first }: ManifestChanges["added"]) => ({ count, lines: first.map(lineOf) });
  const ruleText = (value: unknown) => JSON.stringify(value) ?? "not set";
  const tallies = Object.entries({
    NPCs: others.npcs,
    "Loot tables": others.lootTables,
    Resources: others.resources,
    Areas: others.areas,
    Nodes: others.nodes,
  }).flatMap(([text, tally]) => {
    const parts = Object.entries(tally).flatMap(([how, count]) => (count > 0 ? `${formatNumber(count)} ${how}` : []));
    return parts.length > 0 ? { text, change: parts.join(", ") } : [];
  });
  return [
    { title: "Added", ...items(added) },
    { title: "Removed", note: "Players keep those that they hold, but the game can't create more.", ...items(removed) },
    {
      title: "Repriced",
      count: repriced.count,
      lines: repriced.first.map((item) => ({
        ...lineOf(item),
        change: `${formatNumber(item.from)} → ${formatNumber(item.to)}`,
      })),
    },
    { title: "Redefined", note: "Something other than the value changed.", ...items(redefined) },
    {
      title: "Rules",
      count: rules.length,
      lines: rules.map(({ rule, from, to }) => ({ text: rule, change: `${ruleText(from)} → ${ruleText(to)}` })),
    },
    { title: "Other changes", count: tallies.length, lines: tallies },
  ].filter(({ count }) => count > 0);
}
