// A confiscation or a reclaim: one command for each holder, which takes all that it names or nothing.
import type { CommandOf, Refusal } from "@sexton/protocol";
import type { ItemRequest, Plan, Taking } from "@sexton/staff/requests";
import type { Services } from "../server/services";
import { commandIdOf } from "./payments";
import { sameTakings, type Takings, takingsWithin, without, withTakers } from "./plan";
import { answerTo, asStacks, type Facts, signatureOf } from "./requests";

type Refused = NonNullable<Plan["refused"]>;

const holderIn = ({ holders }: Facts, { playerId }: Taking) => holders.find((holder) => holder.playerId === playerId);

const attemptUnder = (facts: Facts, taking: Taking, commandId: string | undefined) =>
  holderIn(facts, taking)?.takeBacks.find((past) => past.commandId === commandId);

/** Each holder's first attempt that the world has not refused. `done` is its audit row, if it has run. */
export function progressOf(services: Services, request: ItemRequest, facts: Facts) {
  return (request.asked.takers ?? []).map((taking) => {
    for (let number = 1; ; number++) {
      const commandId = commandIdOf(services, request, number, taking.playerId);
      const done = attemptUnder(facts, taking, commandId);
      if (!done || done.outcome.ok) return { taking: { ...taking, commandId }, done };
    }
  });
}

/** What the world has already taken for a request, and the audit row of the last of it. */
export function takenSoFar(services: Services, request: ItemRequest, facts: Facts) {
  const progress = progressOf(services, request, facts);
  const done = progress.filter((each) => each.done);
  const last = done.at(-1)?.done;
  const takers = done.map(({ taking }) => taking);
  return last && { ...last, plan: withTakers(request.asked, takers), whole: done.length === progress.length };
}

/** Why the world would refuse this now, if it would. */
export function obstacleTo({ deathId, asked }: Pick<ItemRequest, "deathId" | "asked">, facts: Facts, taking: Taking) {
  if (deathId === null) return holderIn(facts, taking)?.refusal ?? undefined;
  const restore = facts.death?.restores.find(({ restoreId }) => restoreId === (asked.restoreId ?? null));
  const [short] = without(taking.items, restore?.reclaimable ?? []);
  const message = `The player doesn't hold that much ${short?.name} of that restore`;
  return short && ({ ok: false, code: "not_held", message } satisfies Refusal);
}

/** What has been taken or can be now. A holder whom the approver was not `shown` loses nothing. */
export function recheckTakings(services: Services, request: ItemRequest, facts: Facts, shown?: Takings): Plan {
  const takers: NonNullable<Plan["takers"]> = [];
  const refused: Refused = [];
  for (const { taking, done } of progressOf(services, request, facts)) {
    const unseen = shown && !sameTakings([taking], takingsWithin([taking], shown));
    const refusal = obstacleTo(request, facts, taking) ?? (unseen ? NOT_SHOWN : undefined);
    if (done || !refusal) takers.push(taking);
    else refused.push(refusing(taking, refusal));
  }
  return { ...withTakers(request.asked, takers), refused };
}

const NOT_SHOWN = { code: "preview_changed", message: "They didn't hold it all when the approver looked" } as const;

function refusing({ playerId, items }: Taking, { code, message }: Omit<Refusal, "ok">): Refused[number] {
  return { playerId, items, code, message };
}

/** What really happened to each holder of `sent`, or undefined while any answer is missing. */
export async function runTakings(
  services: Services,
  request: ItemRequest & { sent: Plan },
  facts: Facts,
): Promise<Plan | undefined> {
  const { takers = [], refused = [] } = request.sent;
  const outcomes = await Promise.all(
    takers.map(
      (taking) =>
        // The worker forgets a command's id in time, and would then run it again. The audit log never does.
        attemptUnder(facts, taking, taking.commandId)?.outcome ??
        answerTo<"staff.confiscate" | "staff.reclaim">(services, commandOf(request, taking)),
    ),
  );
  if (outcomes.includes(undefined)) return undefined;
  const taken = takers.filter((_, index) => outcomes[index]?.ok);
  const refusedNow = takers.flatMap((taking, index) => {
    const outcome = outcomes[index];
    return outcome && !outcome.ok ? [refusing(taking, outcome)] : [];
  });
  return { ...withTakers(request.sent, taken), refused: [...refused, ...refusedNow] };
}

function commandOf(
  request: ItemRequest,
  { commandId, playerId, items }: Taking & { commandId?: string },
): CommandOf<"staff.confiscate" | "staff.reclaim"> {
  const { deathId, asked } = request;
  const shared = { id: commandId, items: asStacks(items), ...signatureOf(request) };
  if (deathId !== null) return { type: "staff.reclaim", deathId, restoreId: asked.restoreId, ...shared };
  return { type: "staff.confiscate", playerId, toPlayerId: asked.destroys ? undefined : request.playerId, ...shared };
}
