import type { Report } from "../agents/agent.ts";
import { sum } from "../base/numbers.ts";
import { type Belief, rounded, uniform } from "../belief/belief.ts";
import type { Ruling } from "../governance/governor.ts";
import type { Forecast, Voice } from "../pool/pool.ts";
import { beliefOf, type Deliberation, type Round } from "./deliberate.ts";
import type { BeliefEvent, TurnRecord } from "./events.ts";
import type { Swarm } from "./swarm.ts";

export interface Conclusion {
  event: BeliefEvent;
  reports: Report[];
  ruling: Ruling;
  forecast: Forecast;
}

function reportsOf({ population }: Swarm, rounds: readonly Round[]): Report[] {
  const lastTurns = new Map(rounds[rounds.length - 1].map(({ agent, turn }) => [agent, turn]));
  return rounds[0]
    .filter(({ turn }) => turn.kind !== "absent")
    .map(({ agent, turn }) => {
      const sealed = beliefOf(turn);
      const belief = beliefOf(lastTurns.get(agent));
      const calibratedSealed = sealed && population.calibrate(agent, sealed);
      const calibrated = belief === sealed ? calibratedSealed : belief && population.calibrate(agent, belief);
      return { agent, sealed, belief, calibratedSealed, calibrated };
    });
}

function recordOf(round: Round, calibrated?: ReadonlyMap<string, Belief | undefined>): TurnRecord[] {
  return round
    .filter(({ turn }) => turn.kind !== "absent" || turn.calls > 0)
    .map(({ agent, turn }) => ({
      agent: agent.id,
      belief: beliefOf(turn),
      calibrated: calibrated?.get(agent.id),
      flips: turn.kind === "report" ? turn.flips : undefined,
      failure: turn.kind === "failed" ? turn.reason : undefined,
      calls: turn.calls === 1 ? undefined : turn.calls,
      digest: turn.digest,
    }));
}

/** Fixes the collective belief, with the calibrations, levers and pool as they are at this moment. */
export function conclude(swarm: Swarm, deliberation: Deliberation): Conclusion {
  const { question, proposed, rounds, unasked, board, hearing } = deliberation;
  const reports = reportsOf(swarm, rounds);
  const ruling = hearing.rule(reports);
  const voices: Voice[] = [];
  reports.forEach(({ agent, sealed, belief, calibrated }, index) => {
    const weight = ruling.weights[index];
    if (belief && calibrated && weight > 0) voices.push({ agent, sealed, belief, calibrated, weight });
  });
  const forecast =
    voices.length > 0 ? swarm.pool.combine(voices, question) : { belief: uniform(question.options.length) };

  const calibrated = new Map(
    reports.map(({ agent, calibratedSealed }) => [agent.id, calibratedSealed && rounded(calibratedSealed)]),
  );
  const proposalCalls = sum(proposed?.by.map(({ calls }) => calls) ?? []);
  const event: BeliefEvent = {
    type: "belief",
    question: question.id,
    topic: question.topic,
    proposed,
    rounds: rounds.map((round, index) => recordOf(round, index === 0 ? calibrated : undefined)),
    unasked,
    board: board.record(),
    governance: ruling.record,
    collective: forecast.belief,
    unanswered: voices.length === 0 || undefined,
    calls: proposalCalls + sum(rounds.map((round) => sum(round.map(({ turn }) => turn.calls)))),
  };
  return { event, reports, ruling, forecast };
}
