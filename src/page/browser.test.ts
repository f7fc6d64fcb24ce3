import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compare, sweep } from "../index.ts";
import { CHROMIUM, launchBrowser, visit } from "../testing/browser.ts";
import { tempDir } from "../testing/files.ts";
import { runIn, sampleRows } from "../testing/runs.ts";
import { chatCompletion, modelServer, replyTo } from "../testing/server.ts";

const MARKUP = `</script><!--'"><img src=x onerror=alert(1)><u>&amp;</u>`;
const marked = (text) => `${text} ${MARKUP}`;

describe.skipIf(!CHROMIUM)("in Chromium (skipped where there is none on PATH)", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** Every chart is drawn, and within the window at both widths. No text has become an element. */
  async function expectSound({ page, faults }, kinds) {
    for (const width of [360, 1200]) {
      await page.setViewportSize({ width, height: 800 });
      await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
    }
    const drawn = await page.$$eval("[data-chart]", (frames) =>
      frames.map((frame) => frame.querySelector("svg g") && JSON.parse(frame.dataset.chart).kind),
    );
    expect(new Set(drawn)).toEqual(new Set(kinds));
    expect(await page.locator("img, u").count()).toBe(0);
    expect(faults).toEqual([]);
  }

  async function saved(page, button) {
    const [download] = await Promise.all([page.waitForEvent("download"), button.click({ delay: 100 })]);
    return readFileSync(await download.path(), "utf8");
  }

  test("the address holds the open question and the chosen agent, through a reload and a use of the menu", async () => {
    const rows = sampleRows(40).map((row) => ({ ...row, id: `${row.id} &=#%é` }));
    const settings = { models: ["sim:noisy"], agents: 3, evolution: "off", adversaries: { liar: 1 } };
    const { page: path, summary } = await runIn(rows, settings);
    const { page, faults } = await visit(browser, path);
    await page.getByRole("button", { name: "Show more" }).click();
    const last = page.locator("[data-place]").last();
    await last.locator("summary").click();
    const question = await last.locator(".question").textContent();
    await page.getByLabel("Whose calibration").selectOption("a2");
    await page.locator("nav").getByText("Record").click();
    await page.waitForURL(/#record&agent=a2&question=/);
    await page.reload();
    expect(await page.locator("[data-place][open] .question").textContent()).toBe(question);
    expect(await page.locator(".turn em.bad").allTextContents()).toEqual(["adversary: liar"]);
    const keyHas = (id) =>
      page.getByText(`${id}, raw: ECE ${summary.agents.find((agent) => agent.id === id).raw.ece.toFixed(3)}`).waitFor();
    await keyHas("a2");
    await page.getByRole("link", { name: "a3" }).click();
    await keyHas("a3");
    await page.goto(`${page.url().split("#")[0]}#question=none`);
    await page.getByText("This run has no question none.").waitFor();
    expect(faults).toEqual([]);
  });

  test("charts and tables are saved whole, print has every row, and a phone's menu shows that it scrolls", async () => {
    const rows = sampleRows(40).map((row, place) => ({ ...row, topic: `=1+${place % 20}_` }));
    const { page: path, summary } = await runIn(rows, { models: ["sim:noisy"], agents: 3 });
    const { page, faults } = await visit(browser, path, { colorScheme: "dark", viewport: { width: 360, height: 700 } });
    const save = (name) => saved(page, page.getByRole("button", { name: `Save ${name}` }));
    expect((await save("Topics Topic as CSV")).match(/^"'=1\+\d+_",2,/gm)).toHaveLength(20);
    expect((await save("Topics Topic as LaTeX")).match(/^=1\+\d+\\_ & 2 & /gm)).toHaveLength(20);
    const gap = summary.differences.mean.logLoss;
    const figures = [summary.baselines.mean.logLoss, gap.estimate, gap.low, gap.high].map((value) => value.toFixed(3));
    expect(await save("Scores Belief as CSV")).toContain(`"Mean",${figures},`);

    const file = join(tempDir(), "chart.svg");
    writeFileSync(file, await save("Reliability as SVG"));
    expect(readFileSync(file, "utf8")).not.toMatch(/var\(|currentColor/);
    const alone = (await visit(browser, file)).page;
    expect(await alone.locator("#key").textContent()).toMatch(/Collective.*raw.*Calibrated/);
    const strokes = await alone.$$eval("#chart g", (groups) => groups.map((group) => getComputedStyle(group).stroke));
    expect(strokes).toContain("rgb(33, 96, 196)");

    await page.locator("nav .more-after").evaluate((menu) => menu.scrollTo(1000, 0));
    await page.locator("nav .more-before:not(.more-after)").waitFor();

    const visible = () =>
      Promise.all(["#topics tbody tr", "[data-place]"].map((rows) => page.locator(`${rows}:visible`).count()));
    expect(await visible()).toEqual([12, 15]);
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    expect(await visible()).toEqual([20, 40]);
    expect(await page.$eval(".key i", (dot) => getComputedStyle(dot).printColorAdjust)).toBe("exact");
    expect(faults).toEqual([]);
  });

  test("a live run with markup in all its text", async () => {
    const server = await modelServer(({ body }) =>
      chatCompletion(replyTo(body).replaceAll("remark-", JSON.stringify(marked("said")).slice(1, -1))),
    );
    const rows = sampleRows(24).map(({ id, question, options, answer }, place) => ({
      id: marked(id),
      question: marked(question),
      options: options.map(marked),
      answer,
      topic: place % 2 ? marked("topic") : "__proto__",
      evidence: [[marked("fact")], [marked("other fact")]],
    }));
    const { page: path } = await runIn(rows, {
      models: [{ ...server.openai, name: marked("model") }],
      agents: ["a", "__proto__", "constructor"].map((id) => ({ id, prior: marked("prior") })),
      rounds: 2,
      lag: 1,
      holdout: 0.2,
      selection: { splitAt: 0.52, grace: 1 },
      governance: "standard",
    });
    const visited = await visit(browser, path);
    const { page } = visited;
    await page.getByText("15 of 24 questions").waitFor();
    await page.getByRole("button", { name: "Show more" }).click();
    expect(await page.locator("[data-place]").count()).toBe(24);
    await page.selectOption("#filter", "held out");
    expect(await page.locator("[data-place]").count()).toBe(5);
    await page.locator("[data-place] > summary").first().click();
    await page.getByText("What the founders made of it").waitFor();
    await page.selectOption("#filter", "");
    await page.fill("#search", "TILE q17");
    await page.locator("[data-place] > summary").click();
    await page.getByText("Reply that counted").first().click();

    const shown = {
      ".question": "Which colour is tile 17?",
      ".options": "amber",
      ".what": "q17",
      ".detail": "other fact",
      ".turn .said": "said",
      "#topics": "topic",
      "#record": "model",
    };
    for (const [selector, text] of Object.entries(shown))
      expect(await page.locator(selector).first().textContent()).toContain(marked(text));
    expect((await page.locator(".prior").allTextContents()).join()).toContain(marked("prior"));
    expect(await page.locator("pre").first().innerText()).toContain("<img src=x onerror=alert(1)>");
    for (const button of await page.getByRole("button", { name: /as SVG$/ }).all()) {
      const faults = await page.evaluate(
        (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("parsererror, img, u").length,
        await saved(page, button),
      );
      expect(faults).toBe(0);
    }
    await page.locator("#scores .chart").first().hover();
    await expectSound(visited, ["lines", "scatter", "reliability", "bars", "graph", "heat", "lineage"]);
  });

  test("a comparison and a sweep with markup in their names", async () => {
    const shared = { task: sampleRows(20), settings: { models: ["sim:noisy"] }, seeds: 2 };
    const arms = [{ name: marked("first") }, { name: marked("second"), settings: { agents: 2 } }];
    const compared = await visit(browser, (await compare({ ...shared, arms, out: tempDir() })).page);
    expect(await compared.page.textContent("h1")).toContain(marked("first"));
    await expectSound(compared, ["forest", "scatter"]);

    const vary = { agents: [2, 4], models: [["sim:noisy"], [{ model: "sim:noisy", name: marked("model") }]] };
    const swept = await visit(browser, (await sweep({ ...shared, vary, out: tempDir() })).page, {
      colorScheme: "dark",
    });
    await expectSound(swept, ["heat", "forest", "scatter"]);
  });

  test("a panel with markup in its agents' names", async () => {
    const beliefsOf = (place) => ({
      [marked("one")]: place % 2 ? [0.7, 0.3] : [0.4, 0.6],
      [marked("two")]: place % 3 ? [0.9, 0.1] : [0.2, 0.8],
    });
    const rows = sampleRows(8).map(({ id }, place) => ({
      id,
      options: ["A", "B"],
      answer: 0,
      beliefs: beliefsOf(place),
    }));
    const visited = await visit(browser, (await runIn(rows, {})).page);
    await visited.page.locator("[data-place] > summary").first().click();
    expect(await visited.page.locator(".turn b").first().textContent()).toBe(marked("one"));
    expect(await visited.page.textContent(".badge")).toBe("recorded agents");
    await expectSound(visited, ["lines", "scatter", "reliability", "heat"]);
  });

  test("the smallest run is drawn, and its policy refuses a request and a script", async () => {
    const server = await modelServer();
    const visited = await visit(browser, (await runIn(sampleRows(1), { models: ["sim:noisy"], agents: 1 })).page);
    await expectSound(visited, ["scatter", "reliability"]);

    const refused = await visited.page.evaluate((origin) => {
      const directives = [];
      document.body.insertAdjacentHTML("beforeend", `<img src="${origin}" onerror="document.title = ''">`);
      return new Promise((resolve) => {
        addEventListener(
          "securitypolicyviolation",
          ({ effectiveDirective }) => directives.push(effectiveDirective) === 2 && resolve(directives),
        );
      });
    }, server.origin);
    expect(refused.sort()).toEqual(["img-src", "script-src-attr"]);
  });
});
