import type { Generator } from "../../pipeline/component.js";
import { aggregateGenerator } from "./aggregate.js";
import { csvGenerator } from "./csv.js";
import { directoryGenerator } from "./directory.js";
import { exceptionGenerator, notifyingGenerator } from "./exception.js";
import { fileGenerator } from "./file.js";
import { htmlGenerator, nekoHtmlGenerator } from "./html.js";
import { imageDirectoryGenerator } from "./image-directory.js";
import { jsonGenerator } from "./json.js";
import { markdownGenerator } from "./markdown.js";
import { requestGenerator } from "./request.js";
import { statusGenerator } from "./status.js";
import { streamGenerator } from "./stream.js";
import { textGenerator } from "./text.js";
import { xpathDirectoryGenerator } from "./xpath-directory.js";

export const generators: readonly Generator[] = [
  aggregateGenerator,
  csvGenerator,
  directoryGenerator,
  exceptionGenerator,
  notifyingGenerator,
  fileGenerator,
  htmlGenerator,
  nekoHtmlGenerator,
  imageDirectoryGenerator,
  jsonGenerator,
  markdownGenerator,
  requestGenerator,
  statusGenerator,
  streamGenerator,
  textGenerator,
  xpathDirectoryGenerator,
];
