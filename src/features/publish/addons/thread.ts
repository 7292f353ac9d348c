import { componentFor } from "../../../components/registry.js";
import type { StageComponents, Workshop } from "../../../pipeline/run.js";
import { runThread } from "../../../pipeline/threads/inside.js";
import { taskReader } from "./task-reader.js";
import { TASK_READER } from "./task.js";
import { schemesOf } from "../../../site/feature-tables.js";
import { FEATURES } from "../../index.js";

// The entry point of a render thread that runs add-ons. It has the other components too, for cocoon: sources.

const component: Workshop["component"] = (kind, declaration) =>
  declaration.className === TASK_READER
    ? (taskReader as StageComponents[typeof kind])
    : componentFor(kind, declaration);

runThread(component, schemesOf(FEATURES.list));
