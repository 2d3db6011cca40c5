// The fleet check's report, for a terminal.
import type { CharacterFinding, CopyDifference, FleetReport, MendReport, ParcelFinding, Units } from "@sexton/fleet";
import { counted, grouped, printable } from "../terminal/text.ts";
import type { ForgottenRequest } from "./requests.ts";

const PLACES: Record<CharacterFinding["kind"], string> = {
  two: "is in two worlds",
  none: "is in no world",
  tie: "is in a tie",
};
const PARCEL_FATES: Record<ParcelFinding["kind"], string> = {
  not_arrived: "has not arrived",
  forgotten_by_source: "is unknown to the world that sent it",
  forgotten_by_destination: "is unknown to its destination, which the player has left",
};

const nameOf = ({ playerId, home }: { playerId: string; home: string }) => `${JSON.stringify(playerId)} of ${home}`;
const itemOf = ({ itemId, instanceId }: Omit<Units, "quantity">) => (instanceId ? `${itemId} (${instanceId})` : itemId);
const timeOf = (timeMs: number) => new Date(timeMs).toISOString().replace(/\.\d+/, "");

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`${title}:`, ...lines.map((line) => `  ${line}`), ""];
}

function describeFinding(finding: CharacterFinding, withRemedy: boolean): string[] {
  const { kind, problem, remedy, choices, hop } = finding;
  const settle = `\`sexton fleet settle\` takes --hop ${hop} and --keep ${choices.join(" or ")}.`;
  const advice = choices.length > 0 ? `${remedy} ${settle}` : remedy;
  return [`${nameOf(finding)} ${PLACES[kind]}. ${problem}`, ...(withRemedy ? [`  ${advice}`] : [])];
}

function describeParcel({ kind, parcelId, playerId, fromWorld, toWorld, items }: ParcelFinding): string {
  const contents = items.map((item) => `${grouped(item.quantity)} ${itemOf(item)}`).join(", ");
  return `${parcelId}, from ${fromWorld} to ${toWorld} for ${JSON.stringify(playerId)}, ${PARCEL_FATES[kind]}: ${contents}`;
}

function describeDifference(copy: CopyDifference): string[] {
  const { worldId, retiredAtMs, transferHop, items } = copy;
  const state = retiredAtMs === null ? "not yet retired" : `retired at ${timeOf(retiredAtMs)}`;
  const against = transferHop === null ? "with no transfer kept to compare" : `against hop ${transferHop}`;
  return [
    `${nameOf(copy)} in ${worldId}, ${state}, ${against}`,
    ...items.map(({ inCopy, inTransfer, ...item }) => {
      const left = transferHop === null ? "" : `, and ${grouped(inTransfer)} left`;
      return `  ${itemOf(item)}: the copy had ${grouped(inCopy)}${left}`;
    }),
  ];
}

function describeRequest({ id, worldId, playerId, closedAtMs }: ForgottenRequest): string {
  const delivered = closedAtMs === null ? "" : ` at ${timeOf(closedAtMs)}`;
  return `Request ${id}, delivered to ${JSON.stringify(playerId)} in ${worldId}${delivered}`;
}

function verdictOf({ ok, missing, findings, parcels, fenced, characters }: FleetReport): string {
  if (ok) return `Every character is in exactly one world. ${counted(characters, "has", "have")} hopped.`;
  const faults = [
    missing.length > 0 && `${counted(missing.length, "world")} gave no answer`,
    findings.length > 0 && `${counted(findings.length, "character is", "characters are")} not in exactly one world`,
    parcels.length > 0 && `${counted(parcels.length, "parcel is", "parcels are")} known at only one end`,
    fenced.length > 0 && `${counted(fenced.length, "world refuses", "worlds refuse")} hops`,
  ];
  return `${new Intl.ListFormat("en").format(faults.filter((fault) => fault !== false))}.`;
}

function reportLines(report: FleetReport, requests: readonly ForgottenRequest[] | null): string[] {
  const { missing, fenced, findings, parcels, differences, duplicates } = report;
  return [
    ...section(
      "Worlds that gave no answer",
      missing.map(({ problem }) => problem),
    ),
    ...section(
      "Restored worlds, which refuse hops until they are mended",
      fenced.map(({ worldId, restoredAtMs }) => `${worldId}, restored at ${timeOf(restoredAtMs)}`),
    ),
    ...section(
      "Characters",
      findings.flatMap((finding) => describeFinding(finding, true)),
    ),
    ...section("Parcels", parcels.map(describeParcel)),
    ...section("Stale copies that differ from the transfer that left", differences.flatMap(describeDifference)),
    ...section(
      "Units that are in two places",
      duplicates.map((unit) => {
        const places = unit.places.map(
          ({ worldId, kind, holder }) => `${worldId}, ${kind} of ${JSON.stringify(holder)}`,
        );
        return `${itemOf(unit)}: ${places.join("; ")}`;
      }),
    ),
    ...section("Delivered requests that their world no longer knows", requests?.map(describeRequest) ?? []),
    verdictOf(report),
  ];
}

/** Ids come from players and games, so nothing in them may act on the terminal. */
const toText = (lines: string[]) => lines.map(printable).join("\n");

const REQUESTS_UNREAD = "To list delivered requests that a restore undid, name the console's folder with --data.";

export function describeCheck(report: FleetReport, requests: readonly ForgottenRequest[] | null): string {
  const { ok, missing, findings, parcels, fenced } = report;
  const canMend = findings.some(({ mendable }) => mendable) || parcels.length + fenced.length > 0;
  return toText([
    ...reportLines(report, requests),
    ...(!ok && canMend && missing.length === 0 ? ["Run this again with --mend."] : []),
    ...(requests === null && fenced.length > 0 ? [REQUESTS_UNREAD] : []),
  ]);
}

export function describeMend({ before, done, left, after }: MendReport, requests: readonly ForgottenRequest[] | null) {
  const found = [
    ...before.findings.flatMap((finding) => describeFinding(finding, false)),
    ...before.parcels.map((parcel) => `Parcel ${describeParcel(parcel)}`),
  ];
  return toText([
    ...section("Found", done.length > 0 ? found : []),
    ...section("Done", done),
    ...section("Left", left),
    ...reportLines(after, requests),
    ...(requests === null && before.fenced.length > 0 ? [REQUESTS_UNREAD] : []),
  ]);
}
