"use client";

import { MAX_STACK } from "@sexton/protocol";
import { formatLoadoutEntry, type ItemDefinition, type LoadoutEntry, parseLoadoutEntry } from "@sexton/sim";
import { useMutation } from "@tanstack/react-query";
import { Backpack, Plus, UserRoundSearch, X } from "lucide-react";
import { api, describeFailure } from "../ui/api";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { formatNumber } from "../ui/format";
import { formatData } from "../ui/item";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Picker } from "../ui/picker";
import { Empty } from "../ui/query-view";
import { wholeNumber } from "../ui/read-number";
import { type Column, Table } from "../ui/table";
import { useItemChoices, usePlayerChoices } from "./choices";
import { DraftInput } from "./draft-input";
import { type Container, EntryOptions } from "./entry-options";

interface LoadoutBuilderProps {
  /** As the address holds them. */
  entries: string[];
  definitions: ItemDefinition[];
  containers: Container[];
  onChange: (entries: string[]) => void;
}

interface Row extends LoadoutEntry {
  index: number;
  name: string;
  definition: ItemDefinition | undefined;
}

export function LoadoutBuilder({ entries, definitions, containers, onChange }: LoadoutBuilderProps) {
  const rows = entries.map(parseLoadoutEntry).map((entry, index): Row => {
    const definition = definitions.find(({ id }) => id === entry.itemId);
    return { ...entry, index, definition, name: definition?.name ?? entry.itemId };
  });
  const edit = (row: Row, changes: Partial<LoadoutEntry>) =>
    onChange(entries.with(row.index, formatLoadoutEntry({ ...row, ...changes })));
  const remove = (row: Row) => onChange(entries.toSpliced(row.index, 1));
  const copy = useMutation({
    mutationFn: (playerId: string) => api.lab.loadoutOf.query({ playerId }),
    onSuccess: (loadout) => onChange(loadout.map(formatLoadoutEntry)),
  });

  function add(itemId: string) {
    const carried = rows.find((row) => row.itemId === itemId && !row.equipped && !row.container && !row.data);
    if (carried) edit(carried, { quantity: carried.quantity + 1 });
    else onChange([...entries, formatLoadoutEntry({ itemId, quantity: 1 })]);
  }

  const copyButton = (
    <Button size="small">
      <UserRoundSearch />
      Copy a player
    </Button>
  );
  const addButton = (
    <Button size="small">
      <Plus />
      Add item
    </Button>
  );
  const actions = (
    <>
      {rows.length > 0 && (
        <Button size="small" variant="ghost" onClick={() => onChange([])}>
          Clear
        </Button>
      )}
      <Picker trigger={copyButton} label="Player's name or id" useChoices={usePlayerChoices} onPick={copy.mutate} />
      <Picker trigger={addButton} label="Item's name or id" useChoices={useItemChoices} onPick={add} />
    </>
  );
  const empty = (
    <Empty icon={Backpack} title={copy.data?.length === 0 ? "That player carries nothing" : "Nothing carried yet"}>
      Add items from the manifests, or copy what a player has now.
    </Empty>
  );
  return (
    <Section title="Loadout" actions={actions} flush>
      {copy.error && <Notice tone="bad">{describeFailure(copy.error).message}</Notice>}
      <Table
        label="Loadout"
        columns={columnsFor(containers, edit, remove)}
        rows={rows}
        rowKey={(row) => row.index}
        empty={empty}
      />
    </Section>
  );
}

function columnsFor(
  containers: Container[],
  edit: (row: Row, changes: Partial<LoadoutEntry>) => void,
  remove: (row: Row) => void,
) {
  return [
    {
      header: "Item",
      wrap: true,
      cell: ({ name, itemId, definition, container, data }) => (
        <>
          <span className="flex flex-wrap items-center gap-x-2">
            <bdi title={itemId}>{name}</bdi>
            {definition?.tradeable === false && <Badge>Untradeable</Badge>}
            {definition?.retired && <Badge tone="warn">Retired</Badge>}
          </span>
          <bdi className="block text-muted text-xs">
            {[container && `In the ${container}`, data && formatData(data)].filter(Boolean).join(" · ")}
          </bdi>
        </>
      ),
    },
    {
      header: "Unit value",
      width: 104,
      align: "right",
      cell: ({ definition }) => definition && formatNumber(definition.value),
    },
    {
      header: "Quantity",
      width: 140,
      align: "right",
      cell: (row) => (
        <DraftInput
          aria-label={`Quantity of ${row.name}`}
          inputMode="numeric"
          className="min-h-7 w-full py-0 text-right"
          value={row.quantity}
          rule={wholeNumber(1, MAX_STACK)}
          onChange={(quantity) => edit(row, { quantity })}
        />
      ),
    },
    {
      header: "Worn",
      width: 108,
      cell: (row) =>
        (row.definition?.equipSlot || row.equipped) && (
          <label className="flex items-center gap-2 pl-1 text-muted">
            <input
              type="checkbox"
              aria-label={`Wear ${row.name}`}
              checked={row.equipped ?? false}
              onChange={(event) => edit(row, { equipped: event.target.checked, container: undefined })}
            />
            {row.definition?.equipSlot}
          </label>
        ),
    },
    {
      header: "Actions",
      hideHeader: true,
      width: 88,
      cell: (row) => (
        <span className="flex justify-end">
          <EntryOptions entry={row} containers={containers} onChange={(changes) => edit(row, changes)} />
          <Button size="small" variant="ghost" aria-label={`Remove ${row.name}`} onClick={() => remove(row)}>
            <X />
          </Button>
        </span>
      ),
    },
  ] satisfies Column<Row>[];
}
