// Large manifests take longer than a tick to read, so neither the ticker's thread nor the API's may do it.
import { parentPort, workerData } from "node:worker_threads";
import { prepareReload } from "./prepare.ts";

parentPort?.postMessage(prepareReload(workerData));
