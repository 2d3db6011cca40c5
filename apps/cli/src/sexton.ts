#!/usr/bin/env node
import { checkNode } from "./requirements/node.mjs";

// The rest is imported only afterwards, since an old Node fails to load it with an error that names no cause.
const unmet = checkNode();
if (unmet) {
  console.error(`error: ${unmet}`);
  process.exitCode = 1;
} else await import("./program.ts");
