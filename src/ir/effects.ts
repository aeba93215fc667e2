import type { Operation } from "./operation.ts";

/** The strongest effect of an op and of those in its regions. */
export function effectOf(op: Operation): "read" | "write" | undefined {
  let effect = op.record.traits.effect;
  for (let index = 0; index < op.regions.length; index++) {
    for (let inner = op.regions[index].first; inner && effect !== "write"; inner = inner.next) {
      effect = effectOf(inner) ?? effect;
    }
  }
  return effect;
}

/** Whether the model would do the same without the op. */
export function isDead(op: Operation): boolean {
  const { results } = op;
  for (let index = 0; index < results.length; index++) if (results[index].uses.length > 0) return false;
  return !op.record.traits.terminator && effectOf(op) !== "write";
}
