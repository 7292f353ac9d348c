// The parameters of DocBook XSL that a publication may set. One with no default here has that of the stylesheets.

/** @import { Parameter } from "imago" */

/** @type {(description: string, byDefault: string) => Parameter} */
const flag = (description, byDefault) => ({ description, default: byDefault, choices: ["0", "1"] });

/** @type {(attribute: string) => Parameter} */
const profile = (attribute) => ({
  description: `Leaves out the elements whose ${attribute} has none of these values, which ";" separates`,
});

export const PROFILING = Object.fromEntries(
  ["arch", "audience", "condition", "os", "userlevel"].map((name) => [`profile.${name}`, profile(name)]),
);

const COMMON = {
  "section.autolabel": flag("Numbers sections", "0"),
  "section.label.includes.component.label": flag("Starts a section's number with its chapter's", "0"),
  "chapter.autolabel": flag("Numbers chapters", "1"),
  "toc.section.depth": { description: "The levels of sections in a table of contents", default: "2" },
  "generate.toc": { description: 'Which elements get which lists, such as "book toc,title,figure"' },
  "generate.index": flag("Fills an empty index element", "1"),
  "show.comments": flag("Shows remark elements", "1"),
  "l10n.gentext.language": { description: "The language of generated words, in place of the document's" },
  rootid: { description: "Publishes only the element with this ID" },
  ...PROFILING,
};

export const HTML_PARAMETERS = {
  ...COMMON,
  "html.stylesheet": { description: "Your own CSS file, by its path from the document, in place of the bundled one" },
};

export const CHUNK_PARAMETERS = {
  ...HTML_PARAMETERS,
  "chunk.section.depth": { description: "The levels of sections that get pages of their own", default: "1" },
  "chunk.first.sections": flag("Gives a chapter's first section its own page too", "0"),
  "use.id.as.filename": flag("Names each page by its element's ID", "0"),
};

export const PDF_PARAMETERS = {
  ...COMMON,
  "paper.type": { description: "The paper's size", default: "A4", choices: ["A4", "A5", "B5", "USletter", "USlegal"] },
  "page.orientation": { description: "How the paper lies", default: "portrait", choices: ["portrait", "landscape"] },
  "double.sided": flag("Lays out left and right pages", "0"),
  "body.font.family": { description: "The font of the text", default: "serif" },
  "body.font.master": { description: "The size of the text, in points", default: "10" },
  "body.start.indent": { description: "How far the text is indented from the titles", default: "0pt" },
  alignment: { description: "How lines are aligned", default: "left", choices: ["left", "justify"] },
  "ulink.show": flag("Prints a link's URL after its text", "1"),
  "insert.xref.page.number": {
    description: "Adds the page's number to a cross-reference",
    default: "no",
    choices: ["no", "yes", "maybe"],
  },
};
