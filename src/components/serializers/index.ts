import type { Serializer } from "../../pipeline/component.js";
import { htmlSerializer } from "./html.js";
import { svgSerializer } from "./svg.js";
import { textSerializer } from "./text.js";
import { xmlSerializer } from "./xml.js";

export const serializers: readonly Serializer[] = [xmlSerializer, htmlSerializer, textSerializer, svgSerializer];
