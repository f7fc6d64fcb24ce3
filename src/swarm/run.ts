import type { Agent } from "../agents/agent.ts";
import { hashOf } from "../base/hash.ts";
import { afresh, splitRows } from "../evolution/holdout.ts";
import { createOracle } from "../grading/oracle.ts";
import { questionOf, type TaskRow, taskHash } from "../tasks/task.ts";
import type { LedgerEvent, Phase } from "./events.ts";
import { finish } from "./learn.ts";
import { answerQuestions } from "./loop.ts";
import { createSwarm, type OwnLearners, type Swarm, type SwarmSpec, type SwarmState, type Wiring } from "./swarm.ts";
import { withTrialRunner } from "./trial-runner.ts";

/** How far a run has come, as plain data. */
export interface RunState {
  stage: "new" | "started" | "in phase" | "after phase" | "over";
  phase?: Phase;
  /** How many questions the swarm had been asked before this run. */
  firstPosition?: number;
  /** The swarm that the main phase trains. */
  trained: SwarmState;
  /** The swarm that is answering the held-out questions. */
  onTrial?: SwarmState;
}

export interface Run {
  spec: SwarmSpec;
  /** In the order in which they are asked. */
  rows: readonly TaskRow[];
  own: OwnLearners;
  /** Gives the very pool and levers that `own` made for the trained swarm, with all that their closures hold. */
  learners: OwnLearners;
  state: RunState;
  trained: Swarm;
  /** The swarm of the latest phase. */
  swarm: Swarm;
}

/** Both sides of a holdout start afresh and stay as they are, so that what differs between them is evolution's alone. */
function trialSwarm(spec: SwarmSpec, own: OwnLearners, from: Agent[] | SwarmState): Swarm {
  return createSwarm({ ...spec, settings: { ...spec.settings, evolution: "off" } }, own, from);
}

/** Calls `make` once, and gives what it made ever after. */
function once<Parts extends unknown[], Made>(make: (...parts: Parts) => Made): (...parts: Parts) => Made {
  let made: Made | undefined;
  return (...parts) => {
    made ??= make(...parts);
    return made;
  };
}

/** A run that has not begun, or the one that had this state and these `learners`. */
export function createRun(
  spec: SwarmSpec,
  rows: readonly TaskRow[],
  own: OwnLearners,
  saved?: RunState,
  learners: OwnLearners = { pool: own.pool && once(own.pool), levers: own.levers && once(own.levers) },
): Run {
  const trained = createSwarm(spec, learners, saved?.trained ?? spec.founders);
  const swarm = saved?.onTrial ? trialSwarm(spec, own, saved.onTrial) : trained;
  return { spec, rows, own, learners, state: saved ?? { stage: "new", trained: trained.state }, trained, swarm };
}

export function rowsOf({ spec, rows }: Run, phase: Phase): TaskRow[] {
  return splitRows(rows, spec.settings.holdout)[phase === "main" ? "training" : "heldOut"];
}

/** How many of the latest phase's questions have been committed. */
export function placeOf({ state, swarm }: Run): number {
  return swarm.state.position - (state.phase === "main" ? (state.firstPosition ?? 0) : 0);
}

/** Moves a run on by an event that opens or closes it, or one of its phases. Returns that event. */
export function advance(run: Run, event: LedgerEvent): LedgerEvent {
  const { state } = run;
  if (event.type === "start") state.stage = "started";
  if (event.type === "phase") {
    if (event.phase !== "main") {
      run.swarm = trialSwarm(run.spec, run.own, event.agents);
      state.onTrial = run.swarm.state;
    }
    [state.stage, state.phase] = ["in phase", event.phase];
  }
  if (event.type === "survivors") {
    finish(run.swarm);
    [state.stage, state.onTrial] = ["after phase", undefined];
  }
  if (event.type === "end") state.stage = "over";
  return event;
}

/** Every event of a run from where it stands, in order. */
export async function* runEvents(run: Run, wiring: Wiring): AsyncGenerator<LedgerEvent> {
  const { spec, rows, state } = run;
  const oracle = createOracle(rows);
  const heldOut = rowsOf(run, "founders").length;
  const phases: Phase[] = heldOut > 0 ? ["main", "founders", "evolved"] : ["main"];
  const entrants: Record<Phase, () => Agent[]> = {
    main: () => spec.founders,
    founders: () => spec.founders.map(afresh),
    evolved: () => run.trained.population.best().map(afresh),
  };

  if (state.stage === "new") {
    const commitments = { taskHash: taskHash(rows), answerKey: oracle.commitment, promptsHash: hashOf(spec.prompts) };
    yield advance(run, {
      type: "start",
      seed: spec.settings.seed,
      questions: rows.length,
      ...commitments,
      from: spec.from?.ledgerHead,
    });
  }
  const next = phases.indexOf(state.phase as Phase) + (state.stage === "in phase" ? 0 : 1);
  for (const phase of phases.slice(next)) {
    if (state.stage !== "in phase") yield advance(run, { type: "phase", phase, agents: entrants[phase]() });
    const { swarm } = run;
    const questions = rowsOf(run, phase).map(questionOf);
    const unasked = questions.slice(placeOf(run) + (swarm.state.uncommitted ? 1 : 0));
    const horizon = (later: number) => {
      const toLearn = questions.length - placeOf(run) - later;
      return { toLearn, toAnswer: Math.max(0, toLearn - swarm.state.opened.length) + heldOut };
    };
    const byId = new Map(questions.map((question) => [question.id, question]));
    const graded = { question: (id: string) => byId.get(id), oracle };
    yield* answerQuestions(swarm, withTrialRunner(wiring, swarm, spec, graded, horizon), unasked, oracle);
    finish(swarm);
    yield* swarm.trust.review();
    yield advance(run, { type: "survivors", agents: swarm.population.living().map((agent) => ({ ...agent })) });
  }
  if (state.stage !== "over") yield advance(run, { type: "end" });
}
