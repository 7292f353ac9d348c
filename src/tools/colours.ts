import picocolors from "picocolors";

/** For standard output. Left to itself, picocolors colours pipes and files too, on Windows and wherever CI is set. */
export const colours = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());
