import type { Agent } from "../agents/agent.ts";
import { uniform } from "../belief/belief.ts";
import { type Attempt, openAttempt, type TrialRunner } from "../evolution/trial-runner.ts";
import type { Oracle } from "../grading/oracle.ts";
import type { Question } from "../tasks/question.ts";
import type { BeliefEvent, GradeEvent } from "./events.ts";
import { answerQuestions } from "./loop.ts";
import type { Settings } from "./settings.ts";
import { createSwarm, type Swarm, type SwarmSpec, type Wiring } from "./swarm.ts";

/** One sealed round, from which nothing is learned. */
const ALONE = {
  rounds: 1,
  evolution: "off",
  ask: "all",
  pool: "mean",
  feedback: { share: 0, delay: 0 },
} satisfies Partial<Settings>;

function attemptOf({ evidence }: Question, event: BeliefEvent, { answer, right }: GradeEvent): Attempt {
  const { belief, failure, digest } = event.rounds[0][0] ?? {};
  const scored = right
    ? openAttempt(belief, right.length > 0)
    : { belief: belief ?? uniform(event.collective.length), answer };
  return { ...scored, isAlone: evidence && true, proposal: event.candidates?.[0], failure, digest };
}

/** The run waits for a trial, so its calls go before any question's, and never in a batch. */
function awaited({ respondent, ...rest }: Wiring): Wiring {
  return {
    ...rest,
    respondent: {
      respond: (agent, view) => respondent.respond(agent, { ...view, isTrial: true }),
      propose: (agent, view) => respondent.propose?.(agent, { ...view, isTrial: true }) ?? { calls: 0 },
    },
  };
}

/**
 * Lets selection try a swarm's children on questions that it has learned from. `horizon` is for a driver that
 * knows how many questions are to come. Without one, children are bred for whatever may come, from calls already earned.
 */
export function withTrialRunner(
  wiring: Wiring,
  { settings, state }: Swarm,
  { prompts }: Pick<SwarmSpec, "prompts">,
  { question, oracle }: { question: TrialRunner["question"]; oracle: Pick<Oracle, "key"> },
  horizon: TrialRunner["horizon"] = () => undefined,
): Wiring {
  async function ask(agent: Agent, questions: readonly Question[]): ReturnType<TrialRunner["ask"]> {
    const alone = createSwarm({ prompts, settings: { ...settings, ...ALONE, lag: questions.length } }, {}, [agent]);
    // An agent that changes its ways as a run goes on is tried as it is now.
    alone.state.position = state.position;
    const beliefs: BeliefEvent[] = [];
    const attempts: Attempt[] = [];
    for await (const event of answerQuestions(alone, awaited(wiring), questions, oracle)) {
      if (event.type === "belief") beliefs.push(event);
      if (event.type === "grade") attempts.push(attemptOf(questions[attempts.length], beliefs[attempts.length], event));
    }
    return { attempts, calls: beliefs.reduce((total, { calls }) => total + calls, 0) };
  }

  const openKey = (id: string): string | undefined =>
    question(id)?.options.length === 0 ? oracle.key(id)?.answer?.toString() : undefined;
  return { ...wiring, breeding: { ...wiring.breeding, trialRunner: { question, openKey, ask, horizon } } };
}
