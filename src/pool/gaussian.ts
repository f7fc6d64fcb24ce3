/** Weights are correlated within blocks of this many, so a step costs time linear in their number. */
const BLOCK = 64;

interface Block {
  seats: (Weight | undefined)[];
  covariance: Float64Array;
  direction: Float64Array;
  /** The covariance times the direction. */
  response: Float64Array;
}

export interface Weight {
  mean: number;
  readonly priorVariance: number;
  /** Absent once the weight is retired. Its mean then stays as it is. */
  block?: Block;
  readonly seat: number;
}

/** A Gaussian posterior over weights that come and go. */
export interface Gaussian {
  add(mean: number, variance: number): Weight;
  retire(weight: Weight): void;
  /** The variance of the sum of each weight times its value. The next `step` is about that sum. */
  varianceOf(weights: readonly Weight[], values: ArrayLike<number>): number;
  /** A Kalman step, given the slope of the log evidence in the sum's mean, and its curvature with the sign turned. */
  step(slope: number, curvature: number): void;
}

/** `drift` is process noise: the share of its prior variance that a weight regains at each step. */
export function createGaussian(drift: number): Gaussian {
  const blocks: Block[] = [];

  function blockWithRoom(): Block {
    const found = blocks.find(({ seats }) => seats.length < BLOCK || seats.includes(undefined));
    if (found) return found;
    const [direction, response] = [new Float64Array(BLOCK), new Float64Array(BLOCK)];
    blocks.push({ seats: [], covariance: new Float64Array(BLOCK * BLOCK), direction, response });
    return blocks[blocks.length - 1];
  }

  return {
    add(mean, variance) {
      const block = blockWithRoom();
      const vacated = block.seats.indexOf(undefined);
      const seat = vacated >= 0 ? vacated : block.seats.length;
      block.seats[seat] = { mean, priorVariance: variance, block, seat };
      block.covariance[seat * BLOCK + seat] = variance;
      return block.seats[seat];
    },
    retire(weight) {
      const { block, seat } = weight;
      if (!block) return;
      for (let other = 0; other < BLOCK; other++) {
        block.covariance[seat * BLOCK + other] = 0;
        block.covariance[other * BLOCK + seat] = 0;
      }
      block.seats[seat] = undefined;
      weight.block = undefined;
    },
    varianceOf(weights, values) {
      for (const { direction } of blocks) direction.fill(0);
      weights.forEach(({ block, seat }, index) => {
        if (block) block.direction[seat] = values[index];
      });
      let variance = 0;
      for (const { seats, covariance, direction, response } of blocks) {
        const size = seats.length;
        for (let row = 0; row < size; row++) {
          let total = 0;
          for (let column = 0; column < size; column++) total += covariance[row * BLOCK + column] * direction[column];
          response[row] = total;
          variance += total * direction[row];
        }
      }
      return variance;
    },
    step(slope, curvature) {
      for (const { seats, covariance, response } of blocks) {
        const size = seats.length;
        for (let row = 0; row < size; row++) {
          const weight = seats[row];
          if (!weight) continue;
          weight.mean += slope * response[row];
          const shrink = curvature * response[row];
          for (let column = 0; column < size; column++) covariance[row * BLOCK + column] -= shrink * response[column];
          const own = row * BLOCK + row;
          covariance[own] += drift * Math.max(0, weight.priorVariance - covariance[own]);
        }
      }
    },
  };
}
