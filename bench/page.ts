// What report.html adds to a run, and how the largest page fares in Chromium.
// Usage: npx tsx bench/page.ts
import { statSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { bundledPath } from "../src/base/files.ts";
import { CHROMIUM, launchBrowser, visit } from "../src/testing/browser.ts";
import { type Cost, check, measureNode, scratchFolder, syntheticTask } from "./measure.ts";

/** The page is written after the last event, so the CPU from there on is that of the summary and the page. */
const PROGRAM = `
  const { run } = await import(process.argv[1]);
  let usage;
  await run({ ...JSON.parse(process.argv[2]), onEvent: ({ type }) => type === "end" && (usage = process.cpuUsage()) });
  const { user, system } = process.cpuUsage(usage);
  console.log((user + system) / 1e6);`;

async function simulate(agents: number, questions: number): Promise<Cost & { closingS: number; path: string }> {
  const out = scratchFolder();
  const settings = { models: ["sim:noisy"], agents, maxPopulation: agents };
  const options = JSON.stringify({ task: syntheticTask(questions), settings, out });
  const cost = await measureNode(["--input-type=module", "-e", PROGRAM, bundledPath("dist/index.js"), options]);
  return { ...cost, closingS: Number(cost.stdout), path: join(out, "report.html") };
}

const small: number[] = [];
while (small.length < 5) small.push((await simulate(6, 150)).closingS);
check("CPU seconds to close a small run", median(small), { atMost: 0.2 });

const large = await simulate(100, 10_000);
console.log(`A million reports: ${large.closingS.toFixed(1)} s of CPU to close, of ${large.cpuS.toFixed(1)} s`);
check("closing, as a share of that run", large.closingS / large.cpuS, { atMost: 0.3 });
check("peak MB", large.peakMb, { atMost: 500 });
check("MB of its page", statSync(large.path).size / 2 ** 20, { atMost: 15 });

if (CHROMIUM) {
  const browser = await launchBrowser();
  const { page, faults } = await visit(browser, large.path);
  await page.locator("[data-place]").first().waitFor();
  const openedMs = await page.evaluate(() => performance.now());
  const searchedMs = await page.$eval("#search", (search: HTMLInputElement) => {
    const start = performance.now();
    search.value = "tile 9";
    search.dispatchEvent(new Event("input"));
    return performance.now() - start;
  });
  await page.locator("[data-place] > summary").first().click();
  await page.locator(".turn").first().waitFor();
  console.log(`It opens in ${Math.round(openedMs)} ms, and a search takes ${Math.round(searchedMs)} ms`);
  console.log(await page.innerText("#questions .caveats"));
  check("console messages and requests", faults.length, { atMost: 0 });
  await browser.close();
}
