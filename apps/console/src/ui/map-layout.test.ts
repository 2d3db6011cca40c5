import { expect, test } from "vitest";
import { clusterMarkers, placeLabels } from "./map-layout";
import { project, viewAround, zoomedAt } from "./map-view";

const view = viewAround({ x: 0, z: 0 }, 100);
const projection = project(view, 1000, 1000);

test("markers that would touch are one cluster, which zooming in parts unless they share a spot", () => {
  const markers = [-0.5, -0.5, 0.5, 4].map((x) => ({ position: { x, z: 0 } }));
  const sizes = (seen) => clusterMarkers(markers, seen).map(({ members }) => members.length);
  expect(sizes(projection)).toEqual([3, 1]);
  expect(sizes(project(viewAround({ x: 0, z: 0 }, 12), 1000, 1000))).toEqual([2, 1, 1]);
});

const area = (name, maxZ) => ({ name, bounds: { minX: 0, minZ: 0, maxX: 40, maxZ } });

test("areas that share a corner have their names on lines of their own, while there is room", () => {
  const labels = placeLabels([area("Bank", 10), area("Town", 40), area("Shed", 2)], projection, []);
  expect(labels.map(({ area, y }) => `${area.name} ${y}`)).toEqual(["Bank 515", "Town 529"]);
});

test("a name moves down past a marker, and stays under it only when its area has no other line", () => {
  const lineOf = (named, left) => placeLabels([named], projection, [{ left, top: 510 }])[0].y;
  expect([lineOf(area("Town", 40), 515), lineOf(area("Town", 40), 600), lineOf(area("Shed", 2), 515)]).toEqual([
    529, 515, 515,
  ]);
});

test("the spot under the pointer stays there through a zoom", () => {
  const closer = project(zoomedAt(view, projection.spotAt(900, 200), 2, 10_000), 1000, 1000);
  expect([closer.pixelsPerTile, closer.spotAt(900, 200)]).toEqual([20, projection.spotAt(900, 200)]);
});
