import { expect, test } from "vitest";
import { dealFounders } from "./founders.ts";

const library = { analyst: "Reason it out.", sceptic: "Doubt it." };
const deal = (agents) => dealFounders({ agents, seed: 1, models: [{ model: "own:a" }, { model: "own:b" }] }, library);

test("founders are dealt over the models and the library", () => {
  expect(deal(3).map(({ id, model, prior }) => [id, model, prior])).toEqual([
    ["a1", "own:a", "Reason it out."],
    ["a2", "own:b", "Doubt it."],
    ["a3", "own:a", "Reason it out."],
  ]);
});

test("a prior is a name in the library or a text, and a misspelt name is refused", () => {
  const priors = deal([{ prior: "Sceptic" }, { prior: "Be brief." }, { prior: "" }]).map(({ prior }) => prior);
  expect(priors).toEqual(["Doubt it.", "Be brief.", ""]);
  expect(() => deal([{ prior: "skeptic" }])).toThrow('Did you mean "sceptic"?');
});
