// The commands about hops. Each names the numbers that were right before the tick, or now and then wrong ones.
import { addressOf } from "@sexton/sim";
import { HERE, NEIGHBOUR } from "./neighbour.ts";
import type { Plays, Scene } from "./scene.ts";

const mistaken = (scene: Scene, hop: number) => hop + Number(scene.dice.chance(0.1));

function standing(scene: Scene, playerId: string) {
  const { home = HERE, hop = 0 } = scene.travelOf(playerId) ?? {};
  return { playerId, home, expectedHop: mistaken(scene, hop) };
}

function incoming(scene: Scene) {
  const transfer = scene.neighbour.transfer(scene);
  const { playerId = "nobody", home = HERE, hop = 1 } = addressOf({ transfer }) ?? {};
  return { transfer, playerId, home, hop };
}

export const awayOrAnyone = (scene: Scene) => (scene.dice.chance(0.7) && scene.neighbour.departed()) || scene.anyone();

export const HOP_PLAYS = {
  "player.transferOut": [
    1.5,
    (s) => ({
      playerId: s.anyone(),
      toWorld: s.dice.chance(0.95) ? NEIGHBOUR : (s.dice.pick([HERE, "another"]) ?? ""),
    }),
  ],
  "player.transferIn": [2, (s) => ({ transfer: s.neighbour.transfer(s) })],
  "staff.finishHop": [
    0.5,
    (s) => {
      const { transfer, hop } = incoming(s);
      return { transfer, expectedHop: mistaken(s, hop - 1) };
    },
  ],
  "staff.voidHop": [
    0.1,
    (s) => {
      const { playerId, home, hop } = incoming(s);
      return { playerId, home, hop, fromWorld: NEIGHBOUR };
    },
  ],
  "staff.takeBackHop": [1, (s) => ({ ...s.neighbour.lost(), destination: "voided" })],
  "staff.retireCopy": [
    0.15,
    (s) => {
      const copy = standing(s, s.dice.pick([s.active, s.dead, s.duellist])?.() ?? "");
      return { ...copy, hop: copy.expectedHop + 1, toWorld: NEIGHBOUR };
    },
  ],
  "staff.reviveCopy": [
    0.8,
    (s) => {
      const { hop, ...character } = s.neighbour.lost();
      return { ...character, expectedHop: hop, hop: hop + 1 };
    },
  ],
  "staff.learnHop": [
    0.1,
    (s) => {
      const known = standing(s, s.anyone());
      return { ...known, hop: known.expectedHop + 1, toWorld: s.dice.chance(0.7) ? HERE : NEIGHBOUR };
    },
  ],
  "staff.sendParcel": [
    0.6,
    (s) => ({ parcelId: s.neighbour.parcelId(), playerId: awayOrAnyone(s), toWorld: NEIGHBOUR }),
  ],
  "staff.receiveParcel": [0.3, (s) => ({ parcel: s.neighbour.parcel(s) })],
  "staff.learnParcel": [0.1, (s) => ({ parcel: s.neighbour.parcel(s, s.dice.chance(0.7)) })],
  "staff.liftFence": [0.3, (s) => ({ restoreId: s.fence ?? "none" })],
} satisfies Partial<Plays>;
