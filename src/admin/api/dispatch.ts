import type { FastifyRequest } from "fastify";
import { readBody, readQuery } from "./body.js";
import type { Call } from "./operation.js";
import { OPERATIONS } from "./operations.js";
import { sendProblem } from "./problem.js";

const ROUTES = OPERATIONS.map((operation) => {
  const pattern = operation.path
    .replaceAll(".", "\\.")
    .replace("{path}", "(?<path>.+)")
    .replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  const methods = operation.method === "GET" ? ["GET", "HEAD"] : [operation.method];
  return { operation, methods, pattern: new RegExp(`^${pattern}$`) };
});

/** Runs the operation that a request names. It matches before it decodes, so that an id may hold a slash. */
export async function dispatch(request: FastifyRequest, call: Call): Promise<unknown> {
  const { reply, home } = call;
  const segments = request.url.split("?")[0].split("/");
  const address = `/${segments.slice(home.split("/").length).join("/")}`;
  const routes = ROUTES.filter(({ pattern }) => pattern.test(address));
  if (routes.length === 0) {
    const remedy = `${home}/openapi.json lists the routes. Write a slash in an id as %2F.`;
    return sendProblem(reply, 404, `The API has no such address. ${remedy}`);
  }
  const route = routes.find(({ methods }) => methods.includes(request.method));
  if (!route) {
    const allow = routes.flatMap(({ methods }) => methods).join(", ");
    return sendProblem(reply.header("allow", allow), 405, `This address takes only ${allow}.`);
  }
  const { operation, pattern } = route;
  const groups = pattern.exec(address)?.groups;
  const [key, id, position, path] = ["key", "id", "position", "path"].map((name) =>
    decodeURIComponent(groups?.[name] ?? ""),
  );
  const body = operation.body && readBody(request, operation.body);
  const query = operation.query && readQuery(request, operation.query);
  return operation.run({ ...call, key, id, position, path }, body, query);
}
