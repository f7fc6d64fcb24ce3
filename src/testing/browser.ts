import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folders = (process.env.PATH ?? "").split(delimiter);

/** Undefined on a machine that has none. */
export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

export function launchBrowser() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a file. `faults` gathers all that a page must not do: console messages, errors, dialogs and requests. */
export async function visit(browser, path, options = {}) {
  const page = await browser.newPage(options);
  const address = pathToFileURL(path).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack || error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address);
  return { page, faults };
}
