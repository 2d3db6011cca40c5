import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parse, stringify } from "yaml";
import { findProgram } from "../../scripts/steps/programs.mjs";
import { freePort, killServer, startServer } from "./programs.ts";

interface AlertRule {
  alert: string;
  expr: string;
  annotations: { runbook_url: string };
}

interface RecordingRule {
  record: string;
  expr: string;
}

interface Series {
  metric: Record<string, string>;
  value: [atSeconds: number, value: string];
}

const readConfig = (name: string) => parse(readFileSync(join("grafana/prometheus", name), "utf8"));

export function allRules(): (AlertRule | RecordingRule)[] {
  return readConfig("alerts.yaml").groups.flatMap((group: { rules: unknown[] }) => group.rules);
}

export const alertRules = () => allRules().filter((rule) => "alert" in rule);

/** Returns what promtool printed, and throws it if promtool failed. */
export function promtool(args: string[], input?: string): string {
  const { status, stdout, stderr } = spawnSync(findProgram("promtool") ?? "promtool", args, {
    input,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`promtool ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout + stderr;
}

/** A real Prometheus on the committed configuration, but with these targets and a faster pace. */
export async function startPrometheus(workers: string[], otherJobs: Record<string, string[]> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sexton-prometheus-"));
  const config = readConfig("prometheus.yaml");
  config.global = { scrape_interval: "1s", evaluation_interval: "1s" };
  config.rule_files = config.rule_files.map((file: string) => resolve("grafana/prometheus", file));
  const targetsOf: typeof otherJobs = { sexton: workers, ...otherJobs };
  for (const job of config.scrape_configs) job.static_configs = [{ targets: targetsOf[job.job_name] ?? [] }];
  writeFileSync(join(folder, "prometheus.yaml"), stringify(config));

  const address = `127.0.0.1:${await freePort()}`;
  const args = [
    `--config.file=${join(folder, "prometheus.yaml")}`,
    `--storage.tsdb.path=${join(folder, "data")}`,
    `--web.listen-address=${address}`,
  ];
  const child = await startServer("prometheus", args, "Server is ready to receive web requests");
  return {
    async query(query: string): Promise<Series[]> {
      const response = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`);
      const answer = JSON.parse(await response.text());
      if (!response.ok) throw new Error(`${answer.error}, in ${query}`);
      return answer.data.result;
    },
    async stop(): Promise<void> {
      await killServer(child);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
