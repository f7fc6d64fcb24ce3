import type { TaskTool } from "./task-tools.ts";
import type { World } from "./world.ts";

/** What the swarm may know of a question. It has no answer field: only the oracle holds answers. */
export interface Question {
  readonly id: string;
  readonly text: string;
  /** Empty for a free-answer question, until the agents' proposals become its options. */
  readonly options: readonly string[];
  readonly topic?: string;
  /** Shares of private facts. The board deals them out, and an agent's view holds its own alone. */
  readonly evidence?: readonly (readonly string[])[];
  /** These hold their results, so no view may. */
  readonly tools?: readonly TaskTool[];
  readonly world?: World;
}
