// Where a trace's places and arrows go in its diagram.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { totalValue } from "@sexton/sim";
import type { Outputs } from "../../ui/api";
import type { WorldPlace } from "./across-worlds";

export type Trace = Outputs["ledger"]["trace"];

/** More than this can't be read, and is slow to lay out. */
const MOST_ARROWS = 30;
export const BOX_WIDTH = 112;
export const LABEL = { width: 80, height: 34 };
const LINE_HEIGHT = 18;
const LETTERS_IN_A_LINE = 11;

export interface Arrow {
  key: string;
  from: WorldPlace;
  to: WorldPlace;
  value: number;
  /** What was given for them, if it was a deal. */
  valueBack: number | null;
}

/** The stacks on one tile are one box. */
const boxKey = ({ key, worldId, tileKey }: WorldPlace) => (tileKey === undefined ? key : `${worldId} tile ${tileKey}`);

function arrowsOf(flows: Trace["flows"]): Arrow[] {
  const arrows = new Map<string, Arrow>();
  for (const { from, to, value, inReturn } of flows) {
    const key = JSON.stringify([boxKey(from), boxKey(to)]);
    const arrow = arrows.get(key) ?? { key, from, to, value: 0, valueBack: inReturn && totalValue(inReturn) };
    arrow.value += value;
    arrows.set(key, arrow);
  }
  return [...arrows.values()];
}

function heightOf({ kind, name, reason, worldId }: WorldPlace, pageWorldId: string): number {
  const linesOf = (text: string) => Math.ceil([...text].length / LETTERS_IN_A_LINE);
  const lines = kind === "player" ? linesOf(name) : 2 + linesOf(reason ?? "") / 2;
  const ofWorld = worldId === pageWorldId ? 0 : linesOf(worldId);
  return (Math.ceil(lines) + ofWorld + 2) * LINE_HEIGHT;
}

/** Each box and label is given by its centre. */
export function layOut({ flows, ends, worldId }: Pick<Trace, "flows" | "ends" | "worldId">) {
  const all = arrowsOf(flows);
  const largest = new Set(all.toSorted((a, b) => b.value - a.value).slice(0, MOST_ARROWS));
  // Oldest first, so that in a cycle it is the way back that points up.
  const arrows = all.filter((arrow) => largest.has(arrow));
  const places = new Map(arrows.flatMap(({ from, to }) => [from, to]).map((place) => [boxKey(place), place]));

  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 14, edgesep: 12, ranksep: 44, marginx: 12, marginy: 16 });
  for (const [key, place] of places) graph.setNode(key, { width: BOX_WIDTH, height: heightOf(place, worldId) });
  for (const { from, to } of arrows) graph.setEdge(boxKey(from), boxKey(to), { ...LABEL, labelpos: "c" });
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    leftOut: all.length - arrows.length,
    boxes: [...places].map(([key, place]) => {
      const { x = 0, y = 0, height } = graph.node(key);
      const held = ends.filter((end) => end.state === "held" && boxKey(end.place) === key);
      return { key, place, x, y, height, held: held.length > 0 ? held.reduce((sum, end) => sum + end.value, 0) : null };
    }),
    arrows: arrows.map((arrow) => {
      const { x = 0, y = 0, points = [] } = graph.edge(boxKey(arrow.from), boxKey(arrow.to));
      return { ...arrow, x, y, path: pathThrough(points) };
    }),
  };
}

/** Rounds each corner, between the middles of the lines that meet there. */
function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x},${y}`;
      return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
    })
    .join(" ");
}
