import { installFromCondaForge, installFromSystem } from "./package-managers.mjs";
import { fail, packageProgram, succeeds } from "./processes.mjs";
import { findProgram } from "./programs.mjs";

/** One at a time, so that a package which this platform lacks costs only its own suites. */
const FROM_CONDA_FORGE = [
  { programs: ["litestream"], spec: "litestream>=0.5", suites: "replica" },
  { programs: ["weed"], spec: "seaweedfs", suites: "replica" },
  { programs: ["helm"], spec: "kubernetes-helm", suites: "chart" },
  { programs: ["etcd"], spec: "etcd", suites: "Kubernetes API" },
  { programs: ["kube-apiserver", "kube-controller-manager"], spec: "kubernetes-server", suites: "Kubernetes API" },
];

/**
 * Finds the programs that the tests use, installing those it can. `skipped` has a line for each that is still missing.
 * @returns {Promise<{chromium: string | undefined, skipped: string[]}>}
 */
export async function ensureTestTools() {
  const skipped = [];
  if (!ensurePrograms("redis", "redis-server")) {
    skipped.push("The suites on Redis need redis-server on PATH: `apt install redis-server` or `brew install redis`.");
  }
  if (!ensurePrograms("prometheus", "prometheus", "promtool")) {
    skipped.push(
      "The metrics, dashboard and alert suites need prometheus and promtool on PATH: " +
        "`apt install prometheus` or `brew install prometheus`.",
    );
  }
  for (const { programs, spec, suites } of FROM_CONDA_FORGE) {
    if (!programs.every(findProgram)) installFromCondaForge(spec);
    if (programs.every(findProgram)) continue;
    skipped.push(
      `The ${suites} suites need ${programs.join(" and ")} on PATH. With micromamba installed, ` +
        `\`npm test\` installs "${spec}" from conda-forge.`,
    );
  }
  const chromium = await ensureChromium();
  if (!chromium) {
    skipped.push(
      "The browser suites need Chromium: `npx playwright install --with-deps chromium`, " +
        "or set SEXTON_CHROMIUM to the path of Chrome or Chromium.",
    );
  }
  return { chromium, skipped };
}

/**
 * @param {import("./package-managers.mjs").ToolId} tool
 * @param {string[]} programs
 */
function ensurePrograms(tool, ...programs) {
  if (programs.every(findProgram)) return true;
  console.log(`Installing ${tool} for the tests.`);
  installFromSystem(tool);
  return programs.every(findProgram);
}

async function ensureChromium() {
  const chosen = process.env.SEXTON_CHROMIUM;
  if (chosen) return findProgram(chosen) ?? fail(`SEXTON_CHROMIUM is "${chosen}", which is not a program.`);

  const { chromium } = await import("@playwright/test");
  const names = ["chromium", "chromium-browser", "google-chrome", chromium.executablePath()];
  const onMacOs = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const find = () => [...names, onMacOs].map(findProgram).find(starts);

  const present = find();
  if (present) return present;
  console.log("Installing Chromium for the tests.");
  installFromSystem("chromium");
  if (!find()) succeeds(packageProgram("@playwright/test", "playwright", "install", "--no-shell", "chromium"));
  return find();
}

/**
 * Being there is not enough: Ubuntu's is a stub that asks for a snap, and Playwright's may lack its libraries.
 * @param {string | undefined} browser
 */
function starts(browser) {
  if (browser === undefined) return false;
  // On Windows, --version opens a window.
  return process.platform === "win32" || succeeds([browser, "--version"], { stdio: "ignore" });
}
