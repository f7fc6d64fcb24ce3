/// <reference lib="dom" />
import { follow } from "./address.ts";
import { keepDrawn } from "./charts.ts";
import { offerCurves } from "./curves.ts";
import { listQuestions } from "./questions.ts";
import { offerSvg, offerTable } from "./saving.ts";

/** Marks each end of the menu beyond which there is more. */
function markEnds(menu: Element): void {
  const mark = (): void => {
    menu.classList.toggle("more-before", menu.scrollLeft > 4);
    menu.classList.toggle("more-after", menu.scrollLeft + menu.clientWidth < menu.scrollWidth - 20);
  };
  mark();
  menu.addEventListener("scroll", mark);
  addEventListener("resize", mark);
}

/** Paper cannot be clicked. A question's details stay as the reader has them. */
function unfoldForPrint(): void {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>("details:not([open], #listings *)")];
  const unfold = (open: boolean): void => {
    for (const details of folded) details.open = open;
  };
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
}

for (const frame of document.querySelectorAll<HTMLElement>("[data-chart]")) {
  offerSvg(frame);
  keepDrawn(frame);
}
document.querySelectorAll("table").forEach(offerTable);
document.querySelectorAll("nav div").forEach(markEnds);
addEventListener("beforeprint", unfoldForPrint);
follow((_, firstKey) => document.getElementById(firstKey)?.closest("section"));

const reliability = document.querySelector<HTMLElement>("section:has([data-pack=curves]) [data-chart]");
if (reliability) offerCurves(reliability);
if (document.getElementById("listings")) listQuestions();
