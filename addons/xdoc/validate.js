/** @import { Problem, Tools, XmlNode } from "imago" */

const SECTIONS = ["section", "s1", "s2", "s3", "s4"];
const ELEMENTS = new Set([
  ...SECTIONS,
  ..."header body footer legal title subtitle version type authors person notice abstract".split(" "),
  ..."p source note warning fixme figure anchor cards card steps step div".split(" "),
  ..."ul ol sl li dl dt dd table caption thead tbody tr th td".split(" "),
  ..."a link jump fork connect strong em b i code sub sup span br img icon acronym".split(" "),
]);

/** The attribute without which an element would be lost. */
const REQUIRED = new Map([
  ["figure", "src"],
  ["img", "src"],
  ["icon", "src"],
  ["anchor", "id"],
  ["card", "href"],
]);

const PARENTS = new Map([
  ["li", ["ul", "ol", "sl"]],
  ["dt", ["dl"]],
  ["dd", ["dl"]],
  ["tr", ["table", "thead", "tbody"]],
  ["td", ["tr"]],
  ["th", ["tr"]],
  ["card", ["cards"]],
  ["step", ["steps"]],
]);

/**
 * The formats have several DTDs, or none, and documents seldom keep to them. So this asks for what the toolchains need.
 * @param {Tools} tools
 * @returns {Promise<Problem[]>}
 */
export async function validate(tools) {
  const [root] = (await tools.read(tools.source, { xinclude: true })).elements();
  const lacking = ["header/title", "body"].filter((path) => tools.select(root, path).length === 0);
  const problems = lacking.map((path) => ({ message: `<document> needs ${path}.`, place: tools.placeOf(root) }));
  for (const element of tools.select(root, ".//*[not(ancestor-or-self::*[namespace-uri()])]")) {
    const message = faultOf(element);
    if (message) problems.push({ message, place: tools.placeOf(element) });
  }
  return problems;
}

/** @param {XmlNode} element */
function faultOf(element) {
  const name = element.name.local;
  if (!ELEMENTS.has(name)) return `<${name}> is no element of an xdoc. See docs/xdoc.md for those that are.`;
  const required = REQUIRED.get(name);
  if (required && !element.attribute(required)) return `<${name}> needs the attribute ${required}.`;
  const parents = PARENTS.get(name);
  if (parents && !parents.includes(element.parent?.name.local ?? "")) {
    return `<${name}> must stand in ${parents.map((each) => `<${each}>`).join(" or ")}.`;
  }
  const isUntitled = element.attribute("title") === undefined && element.elements("title").length === 0;
  return SECTIONS.includes(name) && isUntitled ? `<${name}> needs a title.` : undefined;
}
