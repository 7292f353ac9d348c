import type { Reader } from "../../pipeline/component.js";
import { resourceReader } from "./resource.js";

export const readers: readonly Reader[] = [resourceReader];
