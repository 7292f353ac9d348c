import { parentPort, workerData } from "node:worker_threads";
import { componentFor } from "../components/registry.js";
import { ThreadInside } from "../pipeline/threads/inside.js";

// The entry point of each render thread.
if (parentPort) new ThreadInside(parentPort, workerData, componentFor).listen();
