// `npm run grafana`: writes dashboards/ from definitions/.
import { writeFileSync } from "node:fs";
import { dashboardFiles } from "./definitions/index.ts";

for (const [name, json] of Object.entries(dashboardFiles())) {
  writeFileSync(new URL(`dashboards/${name}`, import.meta.url), json);
  console.log(`Wrote grafana/dashboards/${name}`);
}
