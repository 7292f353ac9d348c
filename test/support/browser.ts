import { chromium } from "playwright-core";
import { whenDone } from "./lifetime.js";
import { findProgram } from "./needs.js";

/** For `lacks("Chromium", chromiumPath)`. */
export const chromiumPath = findProgram("chromium") ?? findProgram("chromium-browser");

export async function openBrowser() {
  // Playwright's own flags already turn off Chromium's background traffic.
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
  whenDone(() => browser.close());
  return browser;
}

/** A page with cookies of its own, closed when the test ends. `options` are those of Playwright's `newPage`. */
export async function browserPage(options = {}, browser = openBrowser()) {
  const page = await (await browser).newPage(options);
  whenDone(() => page.close());
  // The machine is shared with other tests.
  page.setDefaultTimeout(90_000);
  return page;
}
