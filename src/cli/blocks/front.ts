import { priceText } from "../../report/front/advice.ts";
import type { Summary } from "../../report/summary.ts";
import { counted, figure, table } from "../text.ts";
import { paragraph } from "./layout.ts";

/** Shown where the models have prices. It lists the best model, the advised offer and whatever is on the front. */
export function frontBlock({ front }: Summary): string | undefined {
  if (front?.unit !== "usd") return undefined;
  const { offers, unit, questions, best, buy, sentence } = front;
  const rows = offers
    .filter(({ name, isOnFront }) => isOnFront || name === best || name === buy)
    .map(({ name, price, accuracy, logLoss }) => [name, priceText(price, unit), figure(accuracy), figure(logLoss)]);
  return [
    paragraph(sentence, `Replayed on ${counted(questions, "question")}, learning included:`),
    table(["what to buy", "a question", "accuracy", "log-loss"], rows),
  ].join("\n\n");
}
