"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useState } from "react";
import { ticketHits } from "../approvals/ticket-hits";
import { describeFailure, trpc } from "../ui/api";
import { useGo } from "../ui/links";
import { MissingWorlds, WorldBadge } from "../ui/worlds";
import { groupHits, type Hit } from "./search-hits";

const KEY = "rounded border bg-subtle px-1.5 font-sans text-muted text-xs";

function asksForSearch({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  // Leaving the page would throw away whatever an open dialog holds.
  if (document.querySelector("[role=dialog]")) return false;
  if (ctrlKey || metaKey) return key.toLowerCase() === "k";
  return key === "/" && !(target instanceof Element && target.closest("input, textarea, select"));
}

/** The search box in the sidebar, which `/` and Ctrl-K open from any page. */
export function SearchBox() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!asksForSearch(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger aria-keyshortcuts="/ Control+K" className="input mb-1 flex items-center gap-2.5 px-2 text-muted">
        <Search className="size-4" strokeWidth={1.75} />
        <span className="flex-1 text-left">Search</span>
        <kbd className={KEY}>/</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim px-4 pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="mx-auto max-w-2xl overflow-hidden rounded-xl border bg-raised shadow-pop"
          >
            <Dialog.Title className="sr-only">Search</Dialog.Title>
            <Finder close={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Finder({ close }: { close: () => void }) {
  const open = useGo();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState("");
  // Enter may come before the hits do, as after a paste. It then waits for them, and never opens an older text's.
  const [entered, setEntered] = useState(false);
  const blank = text.trim() === "";
  const options = { enabled: !blank, placeholderData: keepPreviousData, gcTime: 0 };
  const { data, error, isPlaceholderData } = useQuery(trpc.support.search.queryOptions({ text }, options));
  const ticket = useQuery(trpc.approvals.ofTicket.queryOptions({ text }, options));
  const groups = data && !blank ? [...groupHits(data, text), ...(ticket.data ? ticketHits(ticket.data) : [])] : [];
  const hits = groups.flatMap((group) => group.hits);
  const current = hits.find(({ key }) => key === chosen) ?? hits[0];
  const settled = data !== undefined && !isPlaceholderData && !ticket.isPending && !ticket.isPlaceholderData;

  function go({ href, worldId }: Hit) {
    open(href, worldId);
    close();
  }
  useEffect(() => {
    if (entered && settled && current) go(current);
  });

  function type(typed: string) {
    setText(typed);
    setChosen("");
    setEntered(false);
  }

  const missing = data && !blank ? data.missing : [];
  let message = settled ? "No player has that in their name, and nothing has that id." : "Searching…";
  if (settled && missing.length > 0) message = "Nothing was found in the worlds that answered.";
  if (error) message = describeFailure(error).message;
  if (blank)
    message =
      "Type part of a name, a ticket, or the id of a player, death, gravestone, ground stack, tile or resource.";

  return (
    <Command
      label="Name or id"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={current?.key ?? ""}
      onValueChange={setChosen}
    >
      <div className="flex items-center gap-3 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          value={text}
          onValueChange={type}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || settled || event.nativeEvent.isComposing) return;
            event.preventDefault();
            setEntered(true);
          }}
          maxLength={200}
          placeholder="Find a player or an item, or paste an id"
          className="h-12 flex-1 text-base outline-none placeholder:text-muted"
        />
        <kbd className={KEY}>Esc</kbd>
      </div>
      <div className="px-1.5 pt-1.5 empty:hidden">
        <MissingWorlds missing={missing} />
      </div>
      <Command.List
        label="Results"
        hidden={hits.length === 0}
        className="max-h-[70vh] scroll-py-2 overflow-y-auto p-1.5"
      >
        {groups.map(({ heading, hits }) => (
          <Command.Group
            key={heading}
            heading={<bdi className="block px-2.5 pt-2 pb-1 text-muted text-xs">{heading}</bdi>}
          >
            {hits.map((hit) => (
              <HitRow key={hit.key} hit={hit} onSelect={() => go(hit)} />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p role="status" className={hits.length === 0 ? "px-6 py-8 text-center text-muted" : "sr-only"}>
        {hits.length === 0
          ? message
          : `${hits.length} ${data?.morePlayers ? "shown, and more players match" : "found"}`}
      </p>
    </Command>
  );
}

function HitRow({ hit, onSelect }: { hit: Hit; onSelect: () => void }) {
  const { key, icon: Icon, title, worldId, badges, detail } = hit;
  return (
    <Command.Item
      value={key}
      onSelect={onSelect}
      className="flex min-h-9 cursor-pointer flex-wrap items-center gap-x-2.5 rounded-md px-2.5 py-1 data-[selected=true]:bg-canvas"
    >
      <Icon className="size-4 shrink-0 text-muted" strokeWidth={1.75} />
      <bdi className="wrap-anywhere max-w-1/2 shrink-0 font-medium">{title}</bdi>
      {worldId !== undefined && <WorldBadge id={worldId} />}
      {badges}
      <span className="wrap-anywhere min-w-0 flex-1 basis-32 text-right text-muted tabular-nums">{detail}</span>
    </Command.Item>
  );
}
