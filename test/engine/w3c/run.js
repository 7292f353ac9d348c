import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { wholeNumber } from "../../../dist/cli/site-flags.js";
import { listSets } from "./catalog.js";
import { failureLines, summary } from "./report.js";
import { suiteIn } from "./suites.js";
import { runCases } from "./threads.js";

const program = new Command("npm run w3c --")
  .description("Runs the cases of one of W3C's suites that apply to this processor.")
  .argument("<path>", "a checkout of github.com/w3c/xslt30-test or w3c/qt3tests")
  .option("--set <names...>", "only these test sets; * stands for any text")
  .option("--case <names...>", "only these cases")
  .option("--waive <kinds...>", "ignore dependencies of these kinds, such as unicode-version")
  .option("--seconds <number>", "the deadline of each case", wholeNumber(1, 3600), 20)
  .option("--threads <number>", "how many cases run at once", wholeNumber(1, 256), availableParallelism())
  .option("--failures <file>", "write a line with the cause of each failure")
  .option("--verbose", "print those lines, and the dependencies that ruled cases out")
  .parse();
const [folder] = program.args;
const options = program.opts();
if (!existsSync(join(folder, "catalog.xml"))) program.error(`${folder} has no catalog.xml, so it is not the suite.`);

const { readCases, unmetDependency, worker } = await suiteIn(folder);
const isAmong = (patterns, { name }) =>
  patterns?.some((pattern) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name)) ?? true;
const selected = [];
const ruledOut = new Map();
for (const set of listSets(folder).filter((each) => isAmong(options.set, each))) {
  for (const testCase of [...readCases(set.uri).values()].filter((each) => isAmong(options.case, each))) {
    const unmet = unmetDependency(testCase, options.waive);
    if (unmet) {
      const reason = `${unmet.wanted ? "" : "not "}${unmet.kind} ${unmet.value ?? ""}`;
      ruledOut.set(reason, (ruledOut.get(reason) ?? 0) + 1);
    } else {
      selected.push({ set: set.name, uri: set.uri, name: testCase.name });
    }
  }
}
if (options.verbose) for (const [reason, count] of ruledOut) console.log(`Not run: ${count} that need ${reason}`);
if (selected.length === 0) program.error("No case of that name applies to this processor.");

const results = await runCases(selected, worker, options);
if (options.failures) writeFileSync(options.failures, failureLines(results));
if (options.verbose || options.case) console.log(failureLines(results));
console.log(summary(results));
