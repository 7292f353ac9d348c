import type { Reader } from "../../pipeline/component.js";
import { folderReader } from "./folder/folder.js";
import { imageReader } from "./image.js";
import { resourceReader } from "./resource.js";

export const readers: readonly Reader[] = [folderReader, imageReader, resourceReader];
