// Type-checked, and never run: see api.test.ts.
import { fastify } from "fastify";
import {
  createSite,
  defineAction,
  defineGenerator,
  defineInputModule,
  defineRecordListener,
  defineTransformer,
  fastifyImago,
  match,
  parseXml,
} from "imago";

const page = match("*.html").generate("xdocs/{1}.xml").transform("page.xsl").serialize();
const site = await createSite({ pipelines: [page] });
export const status: number = (await site.request({ url: "/" })).status;
await fastify().register(fastifyImago, { prefix: "/docs", folder: "site", pipelines: [page] });

defineGenerator({
  create: () => new Intl.NumberFormat("en"),
  generate: (_step, _context, format) => (out) => out.element("n", {}, format.format(1)),
});
defineTransformer({ transform: async (input) => parseXml(input.toString()) });
defineAction({ act: ({ src }, { request }) => (request.cookie(src) ? { known: 1 } : undefined) });
defineRecordListener({ change: ({ kind, collection, id }) => (kind === "update" ? id.length : collection) });

// @ts-expect-error A transformer needs a generator before it.
match("*").transform("page.xsl");
// @ts-expect-error A pipeline has one generator.
match("*").generate("a.xml").generate("b.xml");
// @ts-expect-error Nothing follows the end.
match("*").read("a.txt").serialize();
// @ts-expect-error A pipeline needs its end.
await createSite({ pipelines: [match("*").generate("a.xml")] });
// @ts-expect-error A string is not XML.
defineGenerator({ generate: () => "<a/>" });
// @ts-expect-error An input module cannot wait.
defineInputModule({ value: async () => "a" });
// @ts-expect-error The tree behind a node is not public.
export const tree = parseXml("<a/>").tree;
// @ts-expect-error Nor are a site's services.
export const services = site.services;
// @ts-expect-error The prefix is the base path.
await fastify().register(fastifyImago, { basePath: "/docs" });
