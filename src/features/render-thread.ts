import { startRenderThread } from "../site/render-thread.js";
import { FEATURES } from "./index.js";

await startRenderThread(FEATURES.list);
