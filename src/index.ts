export type { Agent, Identity } from "./agents/agent.ts";
export type { Respondent, Turn, View } from "./agents/respondent.ts";
export { RunStopped, UserError } from "./base/errors.ts";
export type { Belief } from "./belief/belief.ts";
export type { Profile } from "./belief/profile.ts";
export type { Score } from "./belief/scores.ts";
export type { Draft, Post, Reading } from "./board/board.ts";
export { defineTool, type Tool } from "./board/tools.ts";
export type { LedgerEvent } from "./engine/events.ts";
export type { SwarmSettings } from "./engine/settings.ts";
export { type AskOptions, type AskResult, ask, type Prediction } from "./experiments/ask.ts";
export { dryRun, type Estimate } from "./experiments/dry-run.ts";
export { loadEnvFile } from "./experiments/env-file.ts";
export type { RunResult } from "./experiments/execute.ts";
export { init } from "./experiments/init.ts";
export { inspectTask } from "./experiments/inspect.ts";
export { type RunningWorker, startWorker, type WorkerOptions } from "./experiments/remote/worker.ts";
export { report } from "./experiments/report.ts";
export { type ResumeOptions, resume } from "./experiments/resume.ts";
export { type RunOptions, run } from "./experiments/run.ts";
export type { StudyResult } from "./experiments/study/conduct.ts";
export {
  type CompareOptions,
  compare,
  reportStudy,
  resumeStudy,
  type SweepOptions,
  sweep,
} from "./experiments/study/study.ts";
export { type StudyVerification, verifyStudy } from "./experiments/verify/study.ts";
export { type Verification, type VerifyOptions, verify } from "./experiments/verify/verify.ts";
export {
  type Claim,
  type Docket,
  type Lever,
  perAgent,
  type Sanction,
  type Standing,
  type Terms,
} from "./governance/lever.ts";
export type { Model, Reply, Request } from "./models/model.ts";
export type { Asker, Forecast, Pool, Voice } from "./pool/pool.ts";
export { type Commitments, commitmentsOf } from "./report/commitments.ts";
export { type ExportOptions, exportRun } from "./report/export.ts";
export type { Interval } from "./report/intervals.ts";
export type { StudySummary } from "./report/study/summary.ts";
export type { Summary } from "./report/summary.ts";
export type { TaskRow } from "./tasks/task.ts";
