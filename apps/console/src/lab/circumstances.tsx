"use client";

import { MAX_STACK, type Position } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { trpc } from "../ui/api";
import { ZoneBadge } from "../ui/badge";
import { Button } from "../ui/button";
import { TextField } from "../ui/form";
import { Section } from "../ui/page";
import { Picker } from "../ui/picker";
import { ANY_NUMBER, wholeNumber } from "../ui/read-number";
import { ZoneMap } from "../ui/zone-map";
import { usePlayerChoices } from "./choices";
import { DraftInput } from "./draft-input";
import type { OutcomeData } from "./outcome";
import type { ChangeSetup, Setup } from "./use-setup";

interface CircumstancesProps {
  setup: Setup;
  position: Position;
  outcome: OutcomeData;
  change: ChangeSetup;
}

const SWITCHES = [
  { key: "inDuel", label: "In a duel" },
  { key: "offline", label: "Logged out" },
] as const;

/** Where the player dies, to whom, and in what state. */
export function Circumstances({ setup, position, outcome, change }: CircumstancesProps) {
  const { data: zones = [] } = useQuery(trpc.lab.zones.queryOptions());
  const spot = { x: setup.x ?? position.x, z: setup.z ?? position.z };
  const layer = setup.layer ?? position.layer ?? "";
  return (
    <Section title="Where and how" flush className="xl:row-span-2">
      <div className="grid md:max-xl:grid-cols-2">
        <ZoneMap
          label="The world's zones. Click a spot to die there"
          markers={[{ id: "spot", kind: "spot", label: "The death", position: spot }]}
          layer={layer || null}
          onPick={change}
          className="h-full min-h-56"
        />
        <div className="grid grid-cols-2 gap-3 p-4">
          <fieldset aria-label="Zone" className="col-span-2 flex min-w-0 flex-wrap gap-1.5">
            {zones.map(({ zoneType, spot }) => (
              <Button
                key={zoneType}
                size="small"
                disabled={spot === null}
                title={spot === null ? "This world's map has none" : undefined}
                aria-pressed={outcome.ok && outcome.zoneType === zoneType}
                className="flex-1 aria-pressed:border-accent aria-pressed:bg-accent/10"
                onClick={() =>
                  spot &&
                  change({
                    x: spot.x,
                    z: spot.z,
                    inDuel: false,
                    ...(layer !== (spot.layer ?? "") && { layer: spot.layer ?? "" }),
                  })
                }
              >
                <ZoneBadge zoneType={zoneType} />
              </Button>
            ))}
          </fieldset>
          {(["x", "z"] as const).map((axis) => (
            <div key={axis} className="flex flex-col gap-1.5">
              <label htmlFor={`lab-${axis}`} className="font-medium">
                {axis}
              </label>
              <DraftInput
                id={`lab-${axis}`}
                className="w-full"
                value={spot[axis]}
                rule={ANY_NUMBER}
                onChange={(value) => change({ [axis]: value })}
              />
            </div>
          ))}
          <TextField
            name="layer"
            label="Layer"
            placeholder="None"
            maxLength={128}
            value={layer}
            onChange={(event) => change({ layer: event.target.value })}
          />
          <div className="flex flex-col gap-1.5">
            <label htmlFor="lab-kept" className="font-medium">
              Units kept
            </label>
            <DraftInput
              id="lab-kept"
              inputMode="numeric"
              placeholder="As the zone says"
              className="w-full"
              value={setup.itemsKept}
              rule={wholeNumber(0, MAX_STACK)}
              onChange={(itemsKept) => change({ itemsKept })}
              onEmpty={() => change({ itemsKept: null })}
            />
          </div>
          <TextField
            name="killedBy"
            label="Killed by"
            placeholder="Unknown"
            maxLength={200}
            value={setup.killedBy ?? ""}
            onChange={(event) => change({ killedBy: event.target.value || null })}
          />
          <Killer killerId={setup.killerId} onChange={(killerId) => change({ killerId })} />
          {SWITCHES.map(({ key, label }) => (
            <label key={key} className="flex items-center gap-2">
              <input
                type="checkbox"
                checked={setup[key]}
                onChange={(event) => change({ [key]: event.target.checked })}
              />
              {label}
            </label>
          ))}
        </div>
      </div>
    </Section>
  );
}

function Killer({ killerId, onChange }: { killerId: string | undefined; onChange: (id: string | null) => void }) {
  const trigger = (
    <button
      type="button"
      aria-label={`Killing player: ${killerId ?? "none"}`}
      className="input min-w-0 flex-1 text-left"
    >
      <bdi className={`block wrap-anywhere ${killerId ? "" : "text-muted"}`}>{killerId ?? "None"}</bdi>
    </button>
  );
  return (
    <div className="flex flex-col gap-1.5">
      <span className="font-medium">Killing player</span>
      <div className="flex items-center gap-1">
        <Picker trigger={trigger} label="Player's name or id" useChoices={usePlayerChoices} onPick={onChange} />
        {killerId && (
          <Button size="small" variant="ghost" aria-label="No killing player" onClick={() => onChange(null)}>
            <X />
          </Button>
        )}
      </div>
    </div>
  );
}
