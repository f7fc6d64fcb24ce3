import { priceText } from "../../report/front/advice.ts";
import type { Front } from "../../report/front.ts";
import { counted, figure, percent, prose } from "../../report/wording.ts";
import type { Named } from "../chart.ts";
import type { Html } from "../html.ts";
import { type Chapter, chartFigure, gallery, lead, longTable, note } from "../parts.ts";
import type { RunView } from "./view.ts";

/** Without prices every model stands at one call, where only so many names can be told apart. */
const MOST_IN_COLUMN = 4;
/** Where the dearest costs this many times the cheapest, an even scale would crowd the cheap ones together. */
const WIDE_RANGE = 20;

function againstPrice({ offers, unit, best }: Front, score: "accuracy" | "logLoss"): Html {
  // The earlier points get their labels first.
  const swarms = offers.filter(({ kind }) => kind !== "model");
  const models = offers.filter(({ kind }) => kind === "model").sort((a, b) => b.accuracy - a.accuracy);
  const provider = /^\w+:/.exec(best)?.[0] ?? "";
  const prefix = models.every(({ name }) => name.startsWith(provider)) ? provider : "";
  const isCrowded = unit === "calls" && models.length > MOST_IN_COLUMN;
  const key: Named[] = [
    { name: "The swarm", tone: "blue" },
    { name: "Most accurate model", tone: "purple" },
    { name: "Other models", tone: isCrowded ? "faint" : "grey" },
  ];
  const points = [models[0], ...swarms, ...models.slice(1)].map(({ kind, name, price, accuracy, logLoss }) => ({
    name:
      kind === "model" ? name.slice(prefix.length) : name.replace("costPerQuestion=", "$").replace("ask=adaptive ", ""),
    tone: key[kind !== "model" ? 0 : name === best ? 1 : 2].tone,
    x: unit === "usd" ? 1000 * price : price,
    y: score === "accuracy" ? 100 * accuracy : logLoss,
  }));
  const [cheapest, dearest] = [offers[0].price, offers[offers.length - 1].price];
  const isLogarithmic = cheapest > 0 && dearest > WIDE_RANGE * cheapest;
  const [title, y, corner] = score === "accuracy" ? ["Accuracy", "%", "upper"] : ["Log-loss", "bits", "lower"];
  const caption = prose(
    `The ${corner} left is better. Each model answers alone.`,
    isCrowded && "The table names them all.",
    unit === "usd" && swarms.length > 1 && "A sum in dollars is the swarm's costPerQuestion.",
  );
  return chartFigure(`${title} against price`, caption, {
    kind: "scatter",
    x: (unit === "usd" ? "US dollars for 1,000 questions" : "Calls a question") + (isLogarithmic ? ", log scale" : ""),
    y: `${title}, ${y}`,
    points,
    path: swarms.map((_, place) => place + 1),
    isLogarithmic,
    key,
  });
}

export function frontChapter({ summary: { front } }: RunView): Chapter | undefined {
  if (!front) return undefined;
  const { offers, unit, questions, sentence } = front;
  return {
    title: "What to buy",
    body: [
      lead(sentence),
      gallery(againstPrice(front, "accuracy"), againstPrice(front, "logLoss")),
      longTable(
        ["<Model or setting", unit === "usd" ? "Price a question" : "Calls", "Accuracy", "Log-loss", "On the front"],
        offers.map(({ name, price, accuracy, logLoss, isOnFront }) => [
          name,
          priceText(price, unit),
          percent(accuracy),
          figure(logLoss),
          isOnFront ? "yes" : "",
        ]),
      ),
      note(
        `Each setting was replayed from scratch on ${counted(questions, "question")}, in one round, and fixed each belief before it saw the answer. ` +
          "Models are scored on their calibrated reports. On the front, nothing is as cheap and as good in both scores.",
      ),
    ],
  };
}
