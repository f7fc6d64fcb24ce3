export type { Agent, Identity } from "./agents/agent.ts";
export type { Proposal, Respondent, Turn, View } from "./agents/respondent.ts";
export { RunStopped, UserError } from "./base/errors.ts";
export type { Belief } from "./belief/belief.ts";
export type { Profile } from "./belief/profile.ts";
export type { Score } from "./belief/scores.ts";
export type { Draft, Post, Reading } from "./board/board.ts";
export type { GuardedPost, GuardModel, GuardVerdict } from "./governance/guarding.ts";
export {
  type Claim,
  type Docket,
  type Lever,
  perAgent,
  type Sanction,
  type Standing,
  type Terms,
} from "./governance/lever.ts";
export type { LeverSettingsOf } from "./governance/own-levers.ts";
export type { Grader, Submission } from "./grading/graders.ts";
export type { Model, Reply, Request } from "./models/model.ts";
export { type AskOptions, type AskResult, ask } from "./operations/ask.ts";
export { type Commitments, commitmentsOf } from "./operations/commitments.ts";
export { dryRun, type Estimate } from "./operations/dry-run.ts";
export type { RunResult } from "./operations/execute.ts";
export { type ExportOptions, exportRun } from "./operations/export.ts";
export {
  type ImportedLog,
  type ImportOptions,
  type ImportResult,
  importLogs,
  type PanelRow,
} from "./operations/import.ts";
export { init } from "./operations/init.ts";
export { inspectTask } from "./operations/inspect.ts";
export { type LearnOptions, type LearnResult, learn } from "./operations/learn.ts";
export type { Prediction } from "./operations/prediction.ts";
export { report } from "./operations/report.ts";
export { type ResumeOptions, resume } from "./operations/resume.ts";
export { type RunOptions, run } from "./operations/run.ts";
export { type Verification, type VerifyOptions, verify } from "./operations/verify/verify.ts";
export type { Asker, Forecast, Pool, Voice } from "./pool/pool.ts";
export type { Interval } from "./report/intervals.ts";
export type { Summary } from "./report/summary.ts";
export { loadEnvFile } from "./runtime/env-file.ts";
export { type RunningServer, type ServeOptions, serve } from "./server/serve.ts";
export { dryRunStudy, type StudyEstimate } from "./studies/dry-run.ts";
export type { StudyResult } from "./studies/execute.ts";
export { exportStudy } from "./studies/export.ts";
export {
  type CompareOptions,
  compare,
  reportStudy,
  resumeStudy,
  type SweepOptions,
  sweep,
} from "./studies/study.ts";
export type { StudySummary } from "./studies/summary.ts";
export { type StudyVerification, verifyStudy } from "./studies/verify.ts";
export { type RunningWorker, startWorker, type WorkerOptions } from "./studies/workers/worker.ts";
export type { LedgerEvent } from "./swarm/events.ts";
export type { SwarmSettings } from "./swarm/settings.ts";
export type { TaskImage, TaskRow } from "./tasks/task.ts";
export type { Tool } from "./tools/tool.ts";
export { defineTool } from "./tools/tool.ts";
