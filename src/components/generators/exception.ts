import { type ErrorData, type Frame, ImagoError } from "../../base/errors.js";
import { defineGenerator } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import { javaClassesOf } from "./java-exception.js";
import { vocabulary } from "./vocabulary.js";

/** Describes the error that map:handle-errors has caught. The stack elements are there for stylesheets, and empty. */
export const exceptionGenerator = defineGenerator({
  name: "exception",
  javaClasses: ["org.apache.cocoon.generation.ExceptionGenerator"],
  generate(_step, context) {
    const error = caughtError(context);
    const places = error.location ? [{ label: "", location: error.location }, ...error.trail] : error.trail;
    return (out) => {
      const element = vocabulary(out, "http://apache.org/cocoon/exception/1.0", "ex");
      const writePlace = ({ label, location: { uri, line = -1, column = -1 } }: Frame): void =>
        element("location", { uri, line, column }, label);
      element("exception-report", { class: javaClassesOf(error)[0] }, () => {
        if (places.length > 0) writePlace(places[0]);
        element("message", {}, error.message);
        element("cocoon-stacktrace", {}, () => {
          if (places.length === 0) return;
          element("exception", {}, () => {
            element("message", {}, error.message);
            element("locations", {}, () => places.forEach(writePlace));
          });
        });
        element("stacktrace");
        element("full-stacktrace");
      });
    };
  },
});

/** The older description of the same error. */
export const notifyingGenerator = defineGenerator({
  name: "notifying",
  javaClasses: ["org.apache.cocoon.sitemap.NotifyingGenerator"],
  generate(_step, context) {
    const error = caughtError(context);
    const [javaClass] = javaClassesOf(error);
    const description = `${javaClass}: ${error.message}`;
    const extras = {
      cause: description,
      location: error.location?.uri,
      line: error.location?.line,
      column: error.location?.column,
      stacktrace: "",
      "full exception chain stacktrace": "",
    };
    return (out) => {
      const element = vocabulary(out, "http://apache.org/cocoon/error/2.1", "error", true);
      element("notify", { type: "error", sender: "Imago" }, () => {
        element("title", {}, "An Error Occurred");
        element("source", {}, javaClass);
        element("message", {}, error.message);
        element("description", {}, description);
        for (const [name, value] of Object.entries(extras)) {
          if (value !== undefined) element("extra", { description: name }, String(value));
        }
      });
    };
  },
});

function caughtError(context: Context): ErrorData {
  const error = context.request.failure();
  if (error) return error;
  throw new ImagoError("IMAGO_COMPONENT", "there is no error to describe. Use this generator in map:handle-errors.");
}
