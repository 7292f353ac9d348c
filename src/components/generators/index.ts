import type { Generator } from "../../pipeline/component.js";
import { aggregateGenerator } from "./aggregate.js";
import { fileGenerator } from "./file.js";
import { markdownGenerator } from "./markdown.js";

export const generators: readonly Generator[] = [aggregateGenerator, fileGenerator, markdownGenerator];
