// Runs and judges each case that it is sent.
import { parentPort } from "node:worker_threads";
import { describeThrown, judge } from "./assertions.js";
import { readCases } from "./catalog.js";
import { FAILED } from "./report.js";
import { transform } from "./transform.js";

let current = {};

parentPort.on("message", async ({ uri, name }) => {
  if (current.uri !== uri) current = { uri, cases: readCases(uri) };
  const testCase = current.cases.get(name);
  try {
    parentPort.postMessage(judge(testCase.assertion, await transform(testCase)));
  } catch (thrown) {
    parentPort.postMessage({ status: FAILED, cause: `not set up: ${describeThrown(thrown)}` });
  }
});
parentPort.postMessage("ready");
