import { count, counted, printable } from "../../base/wording.js";
import type { Address } from "./addresses.js";
import type { Result } from "./run.js";

const MOST_HOLDERS = 5;
const LONGEST_EXAMPLE = 120;

/** A paragraph for each thing that keeps the copy from being whole. */
export function problemsOf({ broken, unwritten, leftOut, holders }: Result): string[] {
  const origin = (address: Address): string => {
    const pages = [...(holders.get(address) ?? [])].map(shortened);
    if (pages.length === 0) return "a start page";
    const more = pages.length > MOST_HOLDERS ? ` and ${count(pages.length - MOST_HOLDERS)} more` : "";
    return `linked from ${pages.slice(0, MOST_HOLDERS).join(", ")}${more}`;
  };
  return [
    ...[...broken]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([address, problem]) => paragraph(`Broken link: ${address}`, origin(address), problem)),
    ...[...unwritten].map(([file, problem]) => paragraph(`Cannot update ${file}`, problem)),
    ...[...leftOut].map(([reason, addresses]) =>
      paragraph(
        `The links seem endless: ${reason}.`,
        `${counted(addresses.length, "link")} not followed, such as ${shortened(addresses[0])}`,
        origin(addresses[0]),
        "Give these links an end: a calendar needs a last month, and a relative link must not lengthen its own path.",
      ),
    ),
  ];
}

export function summaryOf(result: Result, out: string, seconds: number): string {
  const { record, rendered, unchanged, removed, broken } = result;
  const work = `${count(rendered)} rendered, ${count(unchanged)} unchanged, ${count(removed)} removed`;
  const links = broken.size === 0 ? "No broken links" : counted(broken.size, "broken link");
  return `${counted(record.files.length, "file")} in ${out}: ${work}, in ${seconds.toFixed(1)} s. ${links}.`;
}

function paragraph(heading: string, ...details: string[]): string {
  return [heading, ...details.flatMap((detail) => detail.split("\n"))].map(printable).join("\n  ");
}

function shortened(address: Address): string {
  return address.length > LONGEST_EXAMPLE ? `${address.slice(0, LONGEST_EXAMPLE)}…` : address;
}
