import type { FieldNames } from "../settings.ts";

/** A field's name without its case, spaces, punctuation or hint: `Correct Answer (A-D)` is `correct_answer`. */
export function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/\((s|\w( ?[-–/,] ?\w)+|letter|optional)\)/, "")
    .replace("#", "number")
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

const keys = (names: string): string[] => names.trim().split(/\s+/).map(keyOf);

/** Fields whose 1 and 0 say whether something happened. */
export const OUTCOMES = keys("outcome resolution resolved_to");

/** What a field may be called, the likeliest first. No other field is read, so no other reaches a prompt. */
export const NAMES = {
  id: keys("id question_id qid uid uuid unique_id record_id idx"),
  question: keys(`question_text question question_stem stem input inputs problem query prompt goal ctx sentence
    statement claim questions q text description`),
  context: keys("instruction passage context article paragraph story body premise background"),
  shared: keys("shared_information shared_facts"),
  options: keys(`options choices answer_choices answer_options possible_answers endings candidates alternatives
    target_scores mc1_targets multiple_choice_targets`),
  scores: keys("multiple_choice_scores"),
  wrong: keys("incorrect_answers wrong_answers distractors"),
  answer: [
    ...keys(`correct_answer right_answer best_answer answer_key gold_answer ground_truth correct_option correct_choice
      correct_letter gold gold_label expected_answer answer final_answer target targets label answer_index answer_idx
      answer_letter correct_index correct cop key ans ideal expected`),
    ...OUTCOMES,
  ],
  topic: keys("topic subject category subject_name domain high_level_domain activity_label"),
  evidence: keys("evidence hidden_information private_information private_facts"),
};

/** A column for one option, such as `A`, `Option 2`, `choice_c`, `sol1` or `ending0`. */
export const OPTION_COLUMN = /^(?:(?:option|opt|op|choice|answer|mcanswer|ending|sol)([a-z]|\d+)|([a-z]))$/;
/** A column for one wrong option, such as `Incorrect Answer 1` or `distractor3`. */
export const WRONG_COLUMN = /^(?:(?:incorrect|wrong)(?:answer|option|choice)?|distractor)([a-r]|\d*)$/;

/** MMLU as Hugging Face has it, HellaSwag, PIQA and WinoGrande. A few rows of one may not show how it counts. */
const CONVENTIONS = [
  { names: keys("question choices answer subject"), first: "from0" },
  { names: keys("ctx endings label"), first: "from0" },
  { names: keys("goal sol1 sol2 label"), first: "from0" },
  { names: keys("sentence option1 option2 answer"), first: "from1" },
] as const;

export function conventionOf(names: readonly string[]): "from0" | "from1" | undefined {
  return CONVENTIONS.find((convention) => convention.names.every((name) => names.includes(name)))?.first;
}

const roles = new Map(Object.entries(NAMES).flatMap(([role, names]) => names.map((name) => [name, role])));

export function roleOf(name: string): string | undefined {
  const key = keyOf(name);
  return roles.get(key) ?? (OPTION_COLUMN.test(key) ? "options" : WRONG_COLUMN.test(key) ? "wrong" : undefined);
}

/** Every field that the user named. */
export function namesIn(named: FieldNames): string[] {
  return Object.values(named).flatMap((names) => names || []);
}
