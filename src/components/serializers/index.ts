import type { Serializer } from "../../pipeline/component.js";
import { blockHtmlSerializer, blockXhtmlSerializer, blockXmlSerializer } from "./block.js";
import { fopSerializer } from "./fop.js";
import { htmlSerializer } from "./html.js";
import { jsonSerializer } from "./json.js";
import { linksSerializer } from "./links.js";
import { svgSerializer } from "./svg.js";
import { textSerializer } from "./text.js";
import { xmlSerializer } from "./xml.js";
import { zipSerializer } from "./zip.js";

export const serializers: readonly Serializer[] = [
  xmlSerializer,
  htmlSerializer,
  textSerializer,
  blockXmlSerializer,
  blockXhtmlSerializer,
  blockHtmlSerializer,
  jsonSerializer,
  svgSerializer,
  fopSerializer,
  linksSerializer,
  zipSerializer(({ className }) =>
    serializers.find(({ name, javaClasses }) => javaClasses.includes(className) || className === `imago:${name}`),
  ),
];
