import type { ReliabilityChart } from "../chart.ts";
import type { CurveChoice } from "../detail.ts";
import { html } from "../html.ts";
import { follow, remember } from "./address.ts";
import { chartIn, replaceChart } from "./charts.ts";
import { unpackAll } from "./packs.ts";

const GROUPS = { model: "Models", agent: "Agents" };

/** Lets the reader pick whose curves stand beside the collective's. */
export async function offerCurves(frame: HTMLElement): Promise<void> {
  const choices = await unpackAll<CurveChoice>("curves");
  const chart = chartIn<ReliabilityChart>(frame);
  const optionsOf = (wanted?: string) =>
    choices.map(({ group, name, role }) => group === wanted && html`<option>${name}${role && ` (${role})`}</option>`);
  const groups = Object.entries(GROUPS).map(
    ([wanted, label]) =>
      choices.some(({ group }) => group === wanted) && html`<optgroup label="${label}">${optionsOf(wanted)}</optgroup>`,
  );
  const controls = html`<p class="controls"><select aria-label="Whose calibration">${optionsOf()}${groups}</select></p>`;
  const figure = frame.parentElement as HTMLElement;
  figure.querySelector("h3")?.insertAdjacentHTML("afterend", controls.markup);
  const select = figure.querySelector("select") as HTMLSelectElement;

  function show(place: number): void {
    select.selectedIndex = place;
    replaceChart(frame, { ...chart, curves: [chart.curves[0], ...choices[place].curves] });
  }

  select.addEventListener("input", () => {
    const { group, name } = choices[select.selectedIndex];
    show(select.selectedIndex);
    remember({ agent: group === "agent" ? [name] : [], model: group === "model" ? [name] : [] });
  });
  follow((address, firstKey) => {
    const named = choices.findIndex(({ group, name }) => group && address.get(group) === name);
    if (Math.max(0, named) !== select.selectedIndex) show(Math.max(0, named));
    return Object.hasOwn(GROUPS, firstKey) ? figure : undefined;
  });
}
