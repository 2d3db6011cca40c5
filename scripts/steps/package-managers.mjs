import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fromRoot, succeeds } from "./processes.mjs";
import { CONDA_PREFIX, findProgram, OWN_PROGRAMS } from "./programs.mjs";

/** @typedef {"redis" | "prometheus" | "chromium"} ToolId */

/** @type {import("./processes.mjs").Options} */
const NO_PROMPT = { stdio: ["ignore", "inherit", "inherit"] };

/**
 * Tries the system's package manager. It never prompts, and never starts or enables a service.
 * @param {ToolId} tool
 */
export function installFromSystem(tool) {
  if (findProgram("apt-get")) APT[tool]();
  else if (findProgram("dnf")) asRoot("dnf", "install", "-y", tool);
  else if (findProgram("apk")) asRoot("apk", "add", tool);
  // Homebrew's Chromium is unsigned, and macOS won't start it unasked.
  else if (findProgram("brew") && tool !== "chromium") succeeds(["brew", "install", tool], NO_PROMPT);
}

/**
 * Installs into .tools/ with the user's own micromamba, if there is one. It needs no root.
 * @param {string} spec A conda-forge package, with any bound on its version.
 */
export function installFromCondaForge(spec) {
  // micromamba's installer sets MAMBA_EXE, and may leave only a shell function on PATH.
  const micromamba = findProgram("micromamba") ?? findProgram(process.env.MAMBA_EXE || "micromamba");
  if (!micromamba) return;
  console.log(`Installing ${spec} from conda-forge for the tests.`);
  const verb = existsSync(join(CONDA_PREFIX, "conda-meta")) ? "install" : "create";
  const channel = ["--channel", "conda-forge", "--override-channels"];
  succeeds([micromamba, verb, "--yes", "--quiet", "--prefix", CONDA_PREFIX, ...channel, spec], NO_PROMPT);
}

/** Debian's redis-server and prometheus packages would each enable a service, so neither is installed. */
const APT = {
  redis() {
    // The server and this tool are one program, which goes by the name that it is started under.
    const program = aptInstall("redis-tools") && findProgram("redis-check-rdb");
    if (!program) return;
    mkdirSync(OWN_PROGRAMS, { recursive: true });
    rmSync(join(OWN_PROGRAMS, "redis-server"), { force: true });
    symlinkSync(program, join(OWN_PROGRAMS, "redis-server"));
  },
  prometheus() {
    aptUnpack("prometheus");
    if (!findProgram("promtool")) aptUnpack("promtool");
  },
  chromium() {
    aptInstall("chromium");
  },
};

let listsAreFresh = false;

function aptUpdate() {
  if (!listsAreFresh) listsAreFresh = asRoot("apt-get", "update", "-qq");
}

/** @param {string} name */
function aptInstall(name) {
  aptUpdate();
  return asRoot("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-yqq", "--no-install-recommends", name);
}

/**
 * Unpacks a package's files into .tools/, which needs no root.
 * @param {string} name
 */
function aptUnpack(name) {
  aptUpdate();
  const folder = mkdtempSync(join(tmpdir(), "sexton-apt-"));
  succeeds(["apt-get", "download", "-qq", name], { ...NO_PROMPT, cwd: folder });
  for (const file of readdirSync(folder)) succeeds(["dpkg-deb", "--extract", join(folder, file), fromRoot(".tools")]);
  rmSync(folder, { recursive: true });
}

/** @param {string[]} command */
function asRoot(...command) {
  if (process.getuid?.() === 0) return succeeds(command, NO_PROMPT);
  return succeeds(["sudo", "-n", "true"], { stdio: "ignore" }) && succeeds(["sudo", "-n", ...command], NO_PROMPT);
}
