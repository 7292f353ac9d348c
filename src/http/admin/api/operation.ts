import type { FastifyReply } from "fastify";
import type { ZodType } from "zod";
import type { Publishing } from "../publishing.js";

/** What an operation works with. */
export interface Call {
  readonly reply: FastifyReply;
  readonly publishing: Publishing;
  /** The path of /_imago/api, percent-encoded. */
  readonly home: string;
}

/** The variables of an operation's path, decoded. `id` is one segment, and `path` is all the rest. */
export interface PathValues {
  readonly id: string;
  readonly path: string;
}

/** An answer that is no error. */
export interface Success {
  readonly description: string;
  /** Of a JSON body, or "file" for a body of any type. */
  readonly content?: ZodType | "file";
  /** Each name, with its meaning. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** One route. Both the dispatcher and the OpenAPI document are made from these. */
export interface Operation<Body = unknown> {
  readonly name: string;
  readonly method: "GET" | "POST" | "DELETE";
  readonly path: string;
  readonly summary: string;
  readonly body?: ZodType<Body>;
  readonly responses: Readonly<Record<number, Success>>;
  run(call: Call & PathValues, body: Body): Promise<unknown>;
}

/** Infers the type of the body from its schema. */
export function defineOperation<Body>(operation: Operation<Body>): Operation {
  return operation;
}
