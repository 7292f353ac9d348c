import { type ZodType, z } from "zod";
import type { Operation, PathValues, Success } from "./operation.js";
import { PROBLEM_TYPE } from "./problem.js";
import { NAMED_SCHEMAS } from "./responses.js";

const XML_CONTENT = { "application/xml": {} };

const PATH_VALUES: PathValues = {
  key: "A claim's key, or the name of any collection.",
  id: "The publication's or the record's id, percent-encoded.",
  position: "The record's place in the document, from 1.",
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
    info: { title: "Imago publications and records", version: "1" },
    servers: [{ url: home }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "The server's IMAGO_TOKEN." } },
      schemas: mapValues(NAMED_SCHEMAS, jsonSchemaOf),
    },
  };
}

function operationOf({ name, summary, path, body, xmlBody, query, responses }: Operation): object {
  return {
    operationId: name,
    summary,
    parameters: [...pathParametersOf(path), ...(query ? queryParametersOf(query) : [])],
    requestBody: xmlBody
      ? { required: true, description: xmlBody, content: XML_CONTENT }
      : body && { required: true, content: contentOf(body) },
    responses: {
      ...mapValues(responses, responseOf),
      default: { description: "An error.", content: contentOf(NAMED_SCHEMAS.Problem, PROBLEM_TYPE) },
    },
  };
}

function pathParametersOf(path: string): object[] {
  return Object.entries(PATH_VALUES)
    .filter(([name]) => path.includes(`{${name}}`))
    .map(([name, description]) => ({ name, description, in: "path", required: true, schema: { type: "string" } }));
}

function queryParametersOf(query: ZodType): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: "input" });
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function responseOf({ description, content, xml, headers }: Success): object {
  const typed = content === "file" ? { "*/*": {} } : content && contentOf(content);
  return {
    description,
    headers: headers && mapValues(headers, (description) => ({ description, schema: { type: "string" } })),
    content: xml ? { ...XML_CONTENT, ...typed } : typed,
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
