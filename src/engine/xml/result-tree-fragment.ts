import { XmlNode } from "./node.js";

/** The value of a stylesheet's variable with content. Any other handle on its root is an ordinary node. */
export class ResultTreeFragment extends XmlNode {}
