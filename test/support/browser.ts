import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { findProgram } from "./needs.js";

/** For `lacks("Chromium", chromiumPath)`. */
export const chromiumPath = findProgram("chromium") ?? findProgram("chromium-browser");

/** A page in a browser that is closed when the test ends. `options` are those of Playwright's `newPage`. */
export async function browserPage(options = {}) {
  // Playwright's own flags already turn off Chromium's background traffic.
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage(options);
  // The machine is shared with other tests.
  page.setDefaultTimeout(90_000);
  return page;
}
