import type { FastifyRequest } from "fastify";
import type { ZodType } from "zod";
import { ImagoError, messageOf } from "../../base/errors.js";

/** The request's JSON, if it fits the schema. Otherwise the error names every field that does not. */
export function readBody<Body>(request: FastifyRequest, schema: ZodType<Body>): Body {
  return checked(jsonOf(request), schema, "The body");
}

/** The same for the query, in which a repeated field is an array. */
export function readQuery<Query>({ query }: FastifyRequest, schema: ZodType<Query>): Query {
  return checked(query, schema, "The query");
}

function checked<Value>(given: unknown, schema: ZodType<Value>, whole: string): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${path.length > 0 ? `"${path.join(".")}"` : whole} ${message}.`,
  );
  throw new ImagoError("IMAGO_BAD_REQUEST", faults.join(" "));
}

function jsonOf({ body }: FastifyRequest): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body as Buffer | undefined));
  } catch (error) {
    throw new ImagoError("IMAGO_BAD_REQUEST", `The body must be JSON in UTF-8: ${messageOf(error)}.`);
  }
}
