import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { has } from "../test/tools/programs.ts";
import { alertRules, promtool } from "../test/tools/prometheus.ts";

const CASE_FILES = ["alerts", "slow-alerts", "fleet-alerts"].map((name) => `grafana/prometheus/${name}.test.yaml`);
const caseNames = CASE_FILES.flatMap((file) => parse(readFileSync(file, "utf8")).tests.map(({ name }) => name));
const runbookLinks = [...readFileSync("docs/runbook.md", "utf8").matchAll(/^## (.+)$/gm)].map(
  ([, heading]) => `docs/runbook.md#${heading.toLowerCase().replaceAll(" ", "-")}`,
);

test.for(alertRules())("$alert has a runbook section, a case that fires and one that is silent", (rule) => {
  expect(runbookLinks).toContain(rule.annotations.runbook_url);
  expect(caseNames).toContainEqual(expect.stringContaining(`${rule.alert} fires when`));
  expect(caseNames).toContainEqual(expect.stringContaining(`${rule.alert} is silent for`));
});

describe.skipIf(!has("promtool"))("promtool", () => {
  test("accepts the configuration and the rules", () => {
    expect(promtool(["check", "config", "grafana/prometheus/prometheus.yaml"])).toContain("SUCCESS");
  });

  test("sees each alert fire and stay silent as its cases say", () => {
    expect(promtool(["test", "rules", ...CASE_FILES])).toContain("SUCCESS");
  });
});
