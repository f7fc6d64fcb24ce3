import { entryOf } from "../../base/collections.ts";
import { counted, figure, percent, whole } from "../../report/wording.ts";
import type { Cast, Detail, QuestionList, Tag } from "../detail.ts";
import { type Content, type Html, html, markupOf } from "../html.ts";
import { follow, remember } from "./address.ts";
import { dossierView } from "./detail-view.ts";
import { unpack, unpackAll } from "./packs.ts";

const PAGE_LENGTH = 15;
/** About a hundred sheets. */
const MOST_PRINTED = 2000;
const CONTROLS = ["search", "filter", "order"];

const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

function listingView({ id, topic, text, confidence, logLoss, tags }: QuestionList, place: number): Html {
  return html`<details data-place="${place}"><summary>
    <span class="what"><span class="start">${text || id}</span>
    <small>${[text && id, topic].filter(Boolean).join(" · ")}
    ${tags.map((tag) => html`<em class="${tag === "wrong" ? "bad" : ""}">${tag}</em>`)}</small></span>
    <span class="how">${logLoss !== undefined && `${figure(logLoss, 2)} bits`}<small>${percent(confidence, 0)} sure</small></span>
    </summary><div class="detail"></div></details>`;
}

/** Unpacks a question's parcel when it is first opened. */
function detailViews(contents: number[][], cast: Cast): (place: number) => Promise<Content> {
  const parcels = new Map<number, Promise<Detail[]>>();
  const agents = { roles: new Map(cast.roles), tried: new Set(cast.tried) };
  return async (place) => {
    const parcel = contents.findIndex((places) => places.includes(place));
    if (parcel < 0) {
      return html`<p class="note">The page had no room for this question. <code>credence export DIR --detail</code> prints its beliefs.</p>`;
    }
    const details = await entryOf(parcels, parcel, () => unpack<Detail>("parcels", parcel));
    return dossierView(details[contents[parcel].indexOf(place)], agents);
  };
}

/** Makes the list of questions searchable, and keeps it and the address in step. */
export async function listQuestions(): Promise<void> {
  const listings = await unpackAll<QuestionList>("listings");
  const words = listings.map(({ id, topic = "", text = "" }) => `${id} ${topic} ${text}`.toLowerCase());
  const controls = CONTROLS.map(byId<HTMLInputElement>);
  const [search, filter, order] = controls;
  const [list, more] = [byId("listings"), byId("more")];
  const detailAt = detailViews(await unpackAll("contents"), JSON.parse(list.dataset.cast ?? ""));
  let [found, opened, unknown]: [number[], string[], string[]] = [[], [], []];

  /** Shows the first so many of those found. */
  function show(count: number): void {
    const next = found.slice(list.children.length, count);
    list.insertAdjacentHTML("beforeend", markupOf(next.map((place) => listingView(listings[place], place))));
    while (list.children.length > count) list.lastElementChild?.remove();
    more.hidden = count >= found.length;
    const lack = unknown.length > 0 ? `. This run has no question ${unknown.join(" or ")}.` : "";
    byId("tally").textContent = `${whole(list.children.length)} of ${counted(found.length, "question")}${lack}`;
  }

  /** The questions with these ids come first, and are open. */
  function find(ids: string[]): void {
    const terms = search.value.toLowerCase().split(/\s+/);
    const hasTag = (place: number): boolean => !filter.value || listings[place].tags.includes(filter.value as Tag);
    found = [...listings.keys()].filter((place) => hasTag(place) && terms.every((term) => words[place].includes(term)));
    if (!order.value) found.sort((a, b) => (listings[b].logLoss ?? -1) - (listings[a].logLoss ?? -1));
    const places = ids.map((wanted) => listings.findIndex(({ id }) => id === wanted));
    [opened, unknown] = [ids.filter((_, at) => places[at] >= 0), ids.filter((_, at) => places[at] < 0)];
    found = [...places.filter((place) => place >= 0), ...found.filter((place) => !places.includes(place))];
    list.replaceChildren();
    show(Math.max(PAGE_LENGTH, opened.length));
    for (const row of [...list.children].slice(0, opened.length)) row.toggleAttribute("open");
  }

  async function toggle({ target }: Event): Promise<void> {
    const { dataset, open, lastElementChild: body } = target as HTMLDetailsElement;
    if (!dataset.place || !body) return;
    const { id } = listings[Number(dataset.place)];
    if (open !== opened.includes(id)) {
      opened = open ? [id, ...opened] : opened.filter((other) => other !== id);
      remember({ question: opened });
    }
    if (!body.hasChildNodes()) body.innerHTML = markupOf(await detailAt(Number(dataset.place)));
  }

  for (const tag of new Set(listings.flatMap(({ tags }) => tags)))
    filter.append(new Option(tag[0].toUpperCase() + tag.slice(1), tag));
  for (const control of controls) {
    control.addEventListener("input", () => {
      find([]);
      remember({ [control.id]: [control.value], question: [] });
    });
  }
  more.addEventListener("click", () => show(list.children.length + 4 * PAGE_LENGTH));
  list.addEventListener("toggle", toggle, true);
  addEventListener("beforeprint", () => {
    const shown = list.children.length;
    show(Math.max(shown, MOST_PRINTED));
    addEventListener("afterprint", () => show(shown), { once: true });
  });
  follow((address, firstKey) => {
    for (const control of controls) control.value = address.get(control.id) ?? "";
    find([...new Set(address.getAll("question"))]);
    return ["question", ...CONTROLS].includes(firstKey) ? list.closest("section") : undefined;
  });
}
