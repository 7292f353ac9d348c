import { DOCUMENTS, RECORDS } from "./inputs.js";
import { checkLargeFile, LEAST_BYTES } from "./large-file.js";

/** Few, so that their pages are asked for again and again. */
const REGULARS = ["ann", "bob", "cyd"];

/** Asks for `route`/NAME, where NAME is one of `inputs`. */
function pageOf(visitor, route, inputs, options) {
  const input = visitor.dice.pick(inputs);
  return visitor.page(`${route}/${input}`, { inputs: [input], ...options });
}

const regular = ({ dice }) => ({ token: dice.pick(REGULARS) });
const anybody = (visitor) => (visitor.dice.below(2) ? regular(visitor) : { token: visitor.dice.token() });

function newPath(visitor) {
  const [input, token] = [visitor.dice.pick(DOCUMENTS), visitor.dice.token()];
  return visitor.page(`path/${input}/${token}`, { inputs: [input], token });
}

function byCookie(visitor) {
  const [input, { token }] = [visitor.dice.pick(DOCUMENTS), anybody(visitor)];
  return visitor.page(`variant/${input}?`, { inputs: [input], token, headers: { cookie: `token=${token}` } });
}

export function aggregate(visitor, first = visitor.dice.pick(DOCUMENTS)) {
  const inputs = [first, visitor.dice.pick(DOCUMENTS)];
  return visitor.page(`both/${inputs.join("/")}`, { inputs, ...anybody(visitor) });
}

function postXml(visitor) {
  const posted = visitor.dice.token();
  // A name of its own, as a thread keeps each name that it has seen.
  const body = `<n${posted}>${"<p>Posted.</p>".repeat(visitor.dice.below(2000))}[posted=${posted}]</n${posted}>`;
  const headers = { "content-type": "text/xml" };
  return visitor.page("posted", { method: "POST", headers, body, values: { posted }, ...regular(visitor) });
}

function postForm(visitor) {
  const [input, token] = [visitor.dice.pick(DOCUMENTS), visitor.dice.token()];
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  return visitor.page(`page/${input}?`, { inputs: [input], token, method: "POST", headers, body: `token=${token}` });
}

async function download(visitor, range) {
  const versionsOf = visitor.inputs.watch();
  const options = range && { headers: { range: `bytes=${range.start}-${range.end}` }, statuses: [206] };
  checkLargeFile(await visitor.ask("large.bin", options), versionsOf("large"), range);
}

function downloadRange(visitor) {
  const start = visitor.dice.below(LEAST_BYTES / 2);
  return download(visitor, { start, end: start + 100 + visitor.dice.below(200_000) });
}

/** Each kind of visit, after how many in a hundred are of that kind. */
const MIX = [
  [24, (visitor) => pageOf(visitor, "page", DOCUMENTS, regular(visitor))],
  [8, (visitor) => pageOf(visitor, "page", DOCUMENTS, { ...regular(visitor), conditional: true })],
  [8, (visitor) => pageOf(visitor, "page", DOCUMENTS)],
  [6, (visitor) => pageOf(visitor, "fresh", DOCUMENTS)],
  [6, newPath],
  [8, byCookie],
  [8, aggregate],
  [3, (visitor) => visitor.page("page/including", { inputs: ["doc0", "doc1"], ...anybody(visitor) })],
  [4, (visitor) => visitor.page("sql", { inputs: ["row"], ...anybody(visitor) })],
  [5, (visitor) => pageOf(visitor, "record", RECORDS, anybody(visitor))],
  [4, (visitor) => pageOf(visitor, "search", RECORDS, anybody(visitor))],
  [3, postXml],
  [2, postForm],
  [1, download],
  [4, downloadRange],
  [2, (visitor) => visitor.failure(`nowhere/${visitor.dice.token()}`, 404, "IMAGO_NO_MATCH")],
  [2, (visitor) => visitor.failure(`page/${visitor.dice.token()}`, 404, "IMAGO_NOT_FOUND")],
  [1, (visitor) => visitor.failure("page/ill-formed", 500, "IMAGO_ILL_FORMED")],
  [1, (visitor) => visitor.failure("page/stopping", 500, "IMAGO_XSLT_RUN")],
].flatMap(([share, kind]) => Array(share).fill(kind));

/** Makes one request, and rejects if its response is wrong. */
export function visit(visitor) {
  return visitor.dice.pick(MIX)(visitor);
}
