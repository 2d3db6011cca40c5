import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";

const compose = readFileSync("compose.yaml", "utf8");
const { services } = parse(compose, { merge: true });

/** Settings that `.env` must not change, since the image, the mounts, the ports and the alerts count on them. */
const FIXED = [
  "SEXTON_DATA",
  "SEXTON_MANIFESTS",
  "SEXTON_HOST",
  "SEXTON_PORT",
  "SEXTON_WORKER_PORT",
  "SEXTON_WORKER_URL",
];

function variablesUnder(page, heading) {
  const sections = readFileSync(`docs/${page}.md`, "utf8").split(/^## /m);
  return sections.find((section) => section.startsWith(heading)).match(/SEXTON_\w+/g);
}

test.for([
  ["Every command about a world", "settings", "worker"],
  ["The worker", "settings", "worker"],
  ["The console", "settings", "console"],
  ["Single sign-on", "sign-in", "console"],
])('every setting under "%s" in %s.md passes from .env to the %s', ([heading, page, service]) => {
  const isPassedOn = (name) => new RegExp(`^\\$\\{${name}:[-?]`).test(services[service].environment[name]);
  expect(variablesUnder(page, heading).filter((name) => !FIXED.includes(name) && !isPassedOn(name))).toEqual([]);
});

test(".env.example lists the variables that compose.yaml reads, and no others", () => {
  const listed = readFileSync(".env.example", "utf8").match(/^\w+(?==)/gm);
  expect(new Set(listed)).toEqual(new Set(compose.match(/(?<=\$\{)\w+/g)));
});

test("each provisioning folder is mounted by itself, so that Grafana's others stay in view", () => {
  expect(services.grafana.volumes.filter((volume) => volume.includes("provisioning"))).toEqual(
    readdirSync("grafana/provisioning").map(
      (folder) => `./grafana/provisioning/${folder}:/etc/grafana/provisioning/${folder}:ro`,
    ),
  );
});
