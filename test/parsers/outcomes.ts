import { expect } from "vitest";
import { ImagoError } from "../../dist/base/errors.js";
import { DateFormatError } from "../../dist/engine/text/java-date-format.js";
import { XPathError } from "../../dist/engine/xpath/error.js";

/** What V8 says of a fault in a program. A catch-all may have put it into a coded error. */
const ENGINE_MESSAGE =
  /IMAGO_INTERNAL|IMAGO_TIMEOUT|IMAGO_THREAD_LOST|call stack|Cannot (read|convert|mix|destructure)|is not (a function|iterable|defined$)|Invalid (time|array|string|count|code point)|before initialization/m;

function isCoded(thrown: unknown): boolean {
  const hasCode = [ImagoError, XPathError, DateFormatError].some((type) => thrown instanceof type);
  return hasCode && !ENGINE_MESSAGE.test(`${thrown.code} ${thrown.message}`);
}

/** Each input must give a result or a coded error, and each of the two must come of at least a tenth of them. */
export async function expectResultsOrCodedErrors<Input>(inputs: Input[], attempt: (input: Input) => unknown) {
  const faults = new Map<string, string>();
  let results = 0;
  for (const input of inputs) {
    try {
      await attempt(input);
      results++;
    } catch (thrown) {
      if (isCoded(thrown)) continue;
      const place = /\/dist\/\S+/.exec(thrown.stack)?.[0];
      const fault = `${thrown.name} ${place}: ${thrown.message.replace(/^(.{60}).{60,}(.{60})$/s, "$1…$2")}`;
      const text = JSON.stringify(input);
      if (text.length < (faults.get(fault)?.length ?? Infinity)) faults.set(fault, text);
    }
  }
  const shown = [...faults].map(([fault, text]) => `${fault} from ${text.slice(0, 160)} (${text.length} characters)`);
  expect(shown).toEqual([]);
  expect(results / inputs.length).toBeGreaterThan(0.1);
  expect(results / inputs.length).toBeLessThan(0.9);
}
