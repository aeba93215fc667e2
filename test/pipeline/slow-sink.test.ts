import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { convert, memorySink, memorySource } from "../../src/index.ts";
import { formats, Network } from "../support/networks/index.ts";

test("a chunk stays as it is until its write resolves, though the next weights are prepared meanwhile", async () => {
  const network = new Network([1, 256], (n, x) => [
    n.dense(n.tanh(n.dense(n.tanh(n.dense(x, 512)), 1024)), 256),
  ]);
  const source = memorySource(await formats["saved-model"](network));
  const [atOnce, late] = [memorySink(), memorySink()];
  await convert(source, atOnce);
  await convert(source, { write: (chunk) => setImmediate().then(() => late.write(chunk)) });
  expect(Buffer.compare(late.bytes(), atOnce.bytes())).toBe(0);
});
