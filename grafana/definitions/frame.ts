import {
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  VariableRefresh,
  VariableSort,
} from "@grafana/grafana-foundation-sdk/dashboard";

export const DATA_SOURCE = { type: "prometheus", uid: "$datasource" };

interface Frame {
  /** Links and bookmarks hold it, so it never changes. */
  uid: string;
  title: string;
  description: string;
  worlds: "one" | "many";
}

/** An empty dashboard with the data source and world pickers, and links to the others. */
export function dashboard({ uid, title, description, worlds }: Frame): DashboardBuilder {
  const world = new QueryVariableBuilder("world")
    .label("World")
    .datasource(DATA_SOURCE)
    .query("label_values(sexton_ticks_total, world)")
    .refresh(VariableRefresh.OnTimeRangeChanged)
    .sort(VariableSort.AlphabeticalAsc);
  if (worlds === "many") world.multi(true).includeAll(true).allValue(".+").current({ text: "All", value: "$__all" });

  return new DashboardBuilder(`Sexton / ${title}`)
    .uid(uid)
    .description(description)
    .tags(["sexton"])
    .readonly()
    .tooltip(DashboardCursorSync.Crosshair)
    .time({ from: "now-30m", to: "now" })
    .refresh("5s")
    .withVariable(new DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"))
    .withVariable(world)
    .link(
      new DashboardLinkBuilder("Sexton")
        .type(DashboardLinkType.Dashboards)
        .tags(["sexton"])
        .keepTime(true)
        .includeVars(worlds === "one"),
    );
}
