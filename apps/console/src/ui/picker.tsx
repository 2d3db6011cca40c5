"use client";

import { Command } from "cmdk";
import { Popover } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { describeFailure } from "./api";

export interface Choice {
  id: string;
  label: ReactNode;
  note: ReactNode;
}

interface ListProps {
  /** Names the search box, and is its placeholder. */
  label: string;
  /** A hook that searches on the server. `fresh` is false while the choices are still those of an earlier query. */
  useChoices: (query: string) => { choices: Choice[] | undefined; fresh: boolean; error: unknown };
  onPick: (id: string) => void;
}

/** A button that opens a search box, from whose matches one is picked by pointer or keyboard. */
export function Picker({ trigger, onPick, ...list }: ListProps & { trigger: ReactElement }) {
  const [open, setOpen] = useState(false);
  function pick(id: string) {
    setOpen(false);
    onPick(id);
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label={list.label} align="end" sideOffset={6} collisionPadding={12} className="menu w-88">
          <ChoiceList {...list} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function ChoiceList({ label, useChoices, onPick }: ListProps) {
  const [query, setQuery] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const { choices = [], fresh, error } = useChoices(query);
  const current = choices.find(({ id }) => id === highlighted) ?? choices[0];
  const nothing = query.trim() === "" ? "Type to search." : "Nothing matches.";

  function search(text: string) {
    setQuery(text);
    setHighlighted("");
  }

  return (
    // The highlight is ours while results are on their way, or it would stay on a match of the query before.
    <Command label={label} shouldFilter={false} value={current?.id} onValueChange={(id) => fresh && setHighlighted(id)}>
      <Command.Input
        value={query}
        onValueChange={search}
        // A quick typist's Enter must not pick a match of what they had typed a moment ago.
        onKeyDown={(event) => event.key === "Enter" && !fresh && event.preventDefault()}
        placeholder={label}
        maxLength={128}
        className="input mb-1 w-full"
      />
      <Command.List label="Matches" hidden={choices.length === 0} className="max-h-72 overflow-y-auto">
        {choices.map(({ id, label, note }) => (
          <Command.Item key={id} value={id} onSelect={() => onPick(id)} className="menu-item aria-selected:bg-hover">
            <bdi className="min-w-0 flex-1 wrap-anywhere">{label}</bdi>
            <span className="max-w-1/2 wrap-anywhere text-muted text-xs tabular-nums">{note}</span>
          </Command.Item>
        ))}
      </Command.List>
      {choices.length === 0 && (
        <p role="status" className="px-2 py-3 text-center text-muted">
          {error ? describeFailure(error).message : fresh ? nothing : "Searching…"}
        </p>
      )}
    </Command>
  );
}
