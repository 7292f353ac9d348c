// Runs and judges each case that it is sent.
import { parentPort } from "node:worker_threads";
import { compileXPath } from "../../../../dist/engine/xpath/index.js";
import { transformFunctions } from "../../../../dist/engine/xslt/compiler.js";
import { FAILED, PASSED } from "../report.js";
import { describeThrown, judge, textOf } from "./assertions.js";
import { readCases } from "./catalog.js";
import { inputOf, staticContextOf } from "./environment.js";

function outcomeOf(testCase, expression) {
  // Outside the `try`: a case that the driver cannot set up must not pass as an expected error.
  const statics = staticContextOf(testCase);
  const { item, variables, dynamic } = inputOf(testCase, statics);
  try {
    const xpath = compileXPath(expression, {
      ...statics,
      functions: [transformFunctions],
      variables: [...variables.keys()],
    });
    return { result: xpath(item, { variables, dynamic }), statics, dynamic };
  } catch (thrown) {
    return { thrown };
  }
}

function verdictOf(testCase) {
  try {
    const expression = textOf(testCase.test);
    const { status, cause } = judge(testCase.assertion, outcomeOf(testCase, expression));
    return status === PASSED ? { status } : { status, cause: `${cause} ← ${expression.trim().slice(0, 300)}` };
  } catch (thrown) {
    return { status: FAILED, cause: `not set up: ${describeThrown(thrown)}` };
  }
}

let current = {};

parentPort.on("message", ({ uri, name }) => {
  if (current.uri !== uri) current = { uri, cases: readCases(uri) };
  parentPort.postMessage(verdictOf(current.cases.get(name)));
});
parentPort.postMessage("ready");
