import { type ZodType, z } from "zod";
import type { Operation, PathValues, Success } from "./operation.js";
import { PROBLEM_TYPE } from "./problem.js";
import { NAMED_SCHEMAS } from "./responses.js";

const PATH_VALUES: PathValues = {
  id: "The publication's id, percent-encoded.",
  path: "One of the publication's outputs. Its slashes may stay as they are.",
};

/** The OpenAPI 3.1 document of the operations that are served under `home`. */
export function openApiOf(operations: readonly Operation[], home: string): object {
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: operationOf(operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Imago publications", version: "1" },
    servers: [{ url: home }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "The server's IMAGO_TOKEN." } },
      schemas: mapValues(NAMED_SCHEMAS, jsonSchemaOf),
    },
  };
}

function operationOf({ name, summary, path, body, responses }: Operation): object {
  return {
    operationId: name,
    summary,
    parameters: Object.entries(PATH_VALUES)
      .filter(([name]) => path.includes(`{${name}}`))
      .map(([name, description]) => ({ name, description, in: "path", required: true, schema: { type: "string" } })),
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      ...mapValues(responses, responseOf),
      default: { description: "An error.", content: contentOf(NAMED_SCHEMAS.Problem, PROBLEM_TYPE) },
    },
  };
}

function responseOf({ description, content, headers }: Success): object {
  return {
    description,
    headers: headers && mapValues(headers, (description) => ({ description, schema: { type: "string" } })),
    content: content === "file" ? { "*/*": {} } : content && contentOf(content),
  };
}

function contentOf(schema: ZodType, type = "application/json"): object {
  const [name] = Object.entries(NAMED_SCHEMAS).find(([, named]) => named === schema) ?? [];
  return { [type]: { schema: name ? { $ref: `#/components/schemas/${name}` } : jsonSchemaOf(schema) } };
}

/** OpenAPI 3.1's dialect is JSON Schema 2020-12, which zod writes. */
function jsonSchemaOf(schema: ZodType): object {
  return { ...z.toJSONSchema(schema, { io: "input" }), $schema: undefined };
}

function mapValues<Value>(record: Readonly<Record<string, Value>>, change: (value: Value) => object): object {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
