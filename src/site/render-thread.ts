import { workerData } from "node:worker_threads";
import { componentFor } from "../components/registry.js";
import { runThread } from "../pipeline/threads/inside.js";
import { AHEAD } from "../threads/spawn.js";

// The entry point of each render thread.
if (workerData === AHEAD) await import("../engine/xslt/compiler.js");
runThread(componentFor);
