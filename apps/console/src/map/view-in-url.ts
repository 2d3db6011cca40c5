import { createParser } from "nuqs";
import { type MapView, type Spot, viewAround } from "../ui/map-view";

const CLOSE_SPAN = 40;
/** Past the widest view of the largest world that the rules allow. */
const FURTHEST = 1e10;

/** `x,z,spanX,spanZ`. */
export const parseAsView = createParser<MapView>({
  parse(text) {
    const [x = Number.NaN, z = Number.NaN, spanX = 0, spanZ = spanX] = text.split(",").map(Number);
    const sensible = [x, z, spanX, spanZ].every((value) => Math.abs(value) < FURTHEST) && spanX >= 1 && spanZ >= 1;
    return sensible ? { x, z, spanX, spanZ } : null;
  },
  serialize: ({ x, z, spanX, spanZ }) => [x, z, spanX, spanZ].map((value) => Number(value.toFixed(1))).join(","),
});

export function mapHref(spot: Spot): string {
  const layer = spot.layer === undefined ? "" : `&layer=${encodeURIComponent(spot.layer)}`;
  return `/map?view=${parseAsView.serialize(viewAround(spot, CLOSE_SPAN))}${layer}`;
}
