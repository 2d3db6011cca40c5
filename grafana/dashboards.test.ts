import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { dashboardFiles } from "./definitions/index.ts";

const generated = dashboardFiles();
const dashboards = Object.values(generated).map((json) => JSON.parse(json));

test("the committed dashboards are what `npm run grafana` writes", () => {
  const read = (name) => [name, readFileSync(`grafana/dashboards/${name}`, "utf8").replaceAll("\r\n", "\n")];
  expect(Object.fromEntries(readdirSync("grafana/dashboards").map(read))).toEqual(generated);
});

test("every panel fits the grid, and follows the data source and world pickers", () => {
  for (const panel of dashboards.flatMap(({ panels }) => panels).filter(({ type }) => type !== "row")) {
    expect(panel.gridPos.x + panel.gridPos.w, panel.title).toBeLessThanOrEqual(24);
    expect(panel.datasource.uid, panel.title).toBe("$datasource");
    for (const { expr } of panel.targets) expect(expr, panel.title).not.toMatch(/sexton_\w+\b(?!\{world=~?"\$world")/);
  }
});

test("links between dashboards lead to ones that exist", () => {
  const linked = [...JSON.stringify(dashboards).matchAll(/"\/d\/([\w-]+)/g)].map(([, uid]) => uid);
  expect(linked).not.toEqual([]);
  expect(dashboards.map(({ uid }) => uid)).toEqual(expect.arrayContaining(linked));
});
