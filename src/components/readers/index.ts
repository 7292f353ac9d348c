import type { Reader } from "../../pipeline/component.js";
import { imageReader } from "./image.js";
import { resourceReader } from "./resource.js";

export const readers: readonly Reader[] = [imageReader, resourceReader];
