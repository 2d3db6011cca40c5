import { afterAll } from "vitest";
import { cleanUp } from "./command.ts";

// Vitest ends its processes without an exit event.
afterAll(cleanUp);
