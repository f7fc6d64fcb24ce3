// The build bundles this library, which is 200 packages and slow to load.
import quantile from "@stdlib/stats-base-dists-t-quantile";

/** How many standard errors an interval of this level reaches to each side. The degrees are rounded down. */
export function criticalValue(degreesOfFreedom: number, level = 0.95): number {
  return quantile((1 + level) / 2, Math.max(1, Math.floor(degreesOfFreedom)));
}
