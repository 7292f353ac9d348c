import { STATUS_CODES } from "node:http";
import type { FastifyReply } from "fastify";
import { describePlace, type ErrorCode, type ImagoError } from "../../base/errors.js";
import { RETRY_SECONDS } from "../../site/response/error-response.js";
import { publicFailure } from "../../site/report.js";

export const PROBLEM_TYPE = "application/problem+json";

/** RFC 9457. With the type about:blank, the title is the status's own phrase (4.2.1). */
export function sendProblem(reply: FastifyReply, status: number, detail: string, code?: ErrorCode): FastifyReply {
  const problem = { type: "about:blank", title: STATUS_CODES[status], status, detail, code };
  if (status === 503) reply.header("retry-after", RETRY_SECONDS);
  // Fastify would add a charset to a string's type, and this type has no such parameter.
  return reply
    .code(status)
    .type(PROBLEM_TYPE)
    .send(Buffer.from(JSON.stringify(problem)));
}

/** Tells the place and the cause, with no stack and no path from outside the site. */
export function sendFailure(reply: FastifyReply, error: ImagoError, root: string): FastifyReply {
  const failure = publicFailure(error, root);
  const { location, code } = failure;
  // The paths in such a message are those of elements, and would be cut short like those of files.
  const { message } = code === "IMAGO_RECORDS" ? error : failure;
  return sendProblem(reply, error.status, location ? `${describePlace(location)} ${message}` : message, code);
}
