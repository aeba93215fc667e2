/** The range at which rounding and clipping together make the least squared error. */

import { type Bin, binsOf, resolved } from "../../math/statistics/histogram.ts";
import { clamped, type Interval, magnitudeOf } from "./intervals.ts";

/** Each end is tried at this share of the one before, so many times. */
const shrinking = { share: 0.97, times: 64 };

/** `extent` is the widest range that is of any use. What lies beyond it counts as lying at its end. */
export function rangeOfLeastError(histogram: Float64Array, extent: Interval, steps: number): Interval {
  const magnitude = magnitudeOf(extent);
  if (magnitude < resolved[0] || magnitude > resolved[1]) return extent;
  const bins = binsOf(histogram).map(({ low, high, count }): Bin => {
    [low, high] = clamped([low, high], extent);
    return { low, high, count };
  });
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  const mirrored = bins.map(({ low, high, count }) => ({ low: -high, high: -low, count }));
  const [below, above] = [candidates(mirrored, -extent[0]), candidates(bins.toReversed(), extent[1])];

  let [best, least] = [extent, Infinity];
  for (const low of below) {
    for (const high of above) {
      const step = (low.end + high.end) / steps;
      const error = low.error + high.error + (total * step * step) / 12;
      if (error < least) [best, least] = [[-low.end, high.end], error];
    }
  }
  return best;
}

/** Ends to try, each with the error of clipping to it. The bins are in descending order. */
function candidates(bins: readonly Bin[], greatest: number): { end: number; error: number }[] {
  return Array.from({ length: greatest > 0 ? shrinking.times : 1 }, (_, index) => {
    const end = greatest * shrinking.share ** index;
    return { end, error: clippingError(bins, end) };
  });
}

/** The elements are taken to be spread evenly over their bin. */
function clippingError(bins: readonly Bin[], end: number): number {
  let error = 0;
  for (let index = 0; index < bins.length && bins[index].high > end; index++) {
    const { low, high, count } = bins[index];
    const near = Math.max(low - end, 0);
    const far = high - end;
    error += count * (high > low ? (far * far * far - near * near * near) / 3 / (high - low) : far * far);
  }
  return error;
}
