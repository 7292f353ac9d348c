import type { FastifyReply } from "fastify";
import type { ZodType } from "zod";
import type { Publishing } from "../publishing.js";
import type { Collections } from "./records/collections.js";

/** What a server keeps. Each is loaded by its first use. */
export interface Stores {
  readonly publishing: Publishing;
  readonly collections: () => Promise<Collections>;
}

/** What an operation works with. */
export interface Call extends Stores {
  readonly reply: FastifyReply;
  /** The path of /_imago/api, percent-encoded. */
  readonly home: string;
}

/** The variables of an operation's path, decoded. `path` is all the rest, and each other is one segment. */
export interface PathValues {
  readonly key: string;
  readonly id: string;
  readonly position: string;
  readonly path: string;
}

/** An answer that is no error. */
export interface Success {
  readonly description: string;
  /** Of a JSON body, or "file" for a body of any type. */
  readonly content?: ZodType | "file";
  /** Whether the body is XML, unless the client asks for the JSON of `content`. */
  readonly xml?: boolean;
  /** Each name, with its meaning. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** One route. Both the dispatcher and the OpenAPI document are made from these. */
export interface Operation<Body = unknown, Query = unknown> {
  readonly name: string;
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  readonly path: string;
  readonly summary: string;
  readonly body?: ZodType<Body>;
  /** Describes a body of XML, which `run` reads for itself. */
  readonly xmlBody?: string;
  readonly query?: ZodType<Query>;
  readonly responses: Readonly<Record<number, Success>>;
  run(call: Call & PathValues, body: Body, query: Query): Promise<unknown>;
}

/** Infers the types of the body and the query from their schemas. */
export function defineOperation<Body, Query>(operation: Operation<Body, Query>): Operation {
  return operation;
}
