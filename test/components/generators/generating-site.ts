import { type Files, sitemap, testSite } from "../../support/site.js";

export function parametersOf(parameters: Record<string, string>) {
  return Object.entries(parameters)
    .map(([name, value]) => `<map:parameter name="${name}" value="${value}"/>`)
    .join("");
}

/** A site that answers each URL with the XML of one generator. */
export function generatingSite(type: string, src: string, files: Files, parameters: Record<string, string> = {}) {
  const pipeline = `<map:match pattern="*">
    <map:generate type="${type}" ${src && `src="${src}"`}>${parametersOf(parameters)}</map:generate>
    <map:serialize type="xml"/>
  </map:match>`;
  return testSite({ "sitemap.xmap": sitemap(pipeline), ...files });
}

export async function generate(type: string, content: string | Uint8Array, parameters: Record<string, string> = {}) {
  const site = await generatingSite(type, "input", { input: content }, parameters);
  return { ...(await site.get("/page")), log: site.log.join("\n") };
}

export function post(type: string, body: string | Uint8Array) {
  return { method: "POST", headers: { "content-type": type }, body };
}
