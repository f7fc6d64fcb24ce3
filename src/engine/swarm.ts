import type { Respondent } from "../agents/respondent.ts";
import type { Forum } from "../board/forum.ts";
import type { Population } from "../evolution/population.ts";
import type { Governor } from "../governance/governor.ts";
import type { Pool } from "../pool/pool.ts";
import type { Settings } from "./settings.ts";

/** The parts that answer questions together. All that a swarm has learned is inside them. */
export interface Swarm {
  settings: Settings;
  respondent: Respondent;
  population: Population;
  forum: Forum;
  governor: Governor;
  pool: Pool;
}
