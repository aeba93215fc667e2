import fc from "fast-check";
import { expect, test } from "vitest";
import { Graph } from "../../../src/formats/tensorflow/graph.ts";
import { Names } from "../../../src/formats/tensorflow/names.ts";
import { Message } from "../../../src/formats/tensorflow/protobuf.ts";
import { GraphDef, NodeDef } from "../../../src/formats/tensorflow/schema.ts";
import { message, utf8 } from "../../support/tensorflow/index.ts";

test("names are numbered as they first come, wherever their bytes lie", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "/", "é"), maxLength: 4 });
  const property = fc.property(fc.array(fc.tuple(text, text)), (pairs) => {
    const names = new Names();
    const distinct = [...new Set(pairs.map(([, name]) => name))];
    for (const [lead, name] of pairs) {
      const bytes = utf8(`${lead}${name}a`);
      const number = names.numberOf(bytes, utf8(lead).length, bytes.length - 1);
      expect([number, names.textOf(number)]).toEqual([distinct.indexOf(name), name]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("names that share a hash stay apart", () => {
  // About 30 pairs among this many random runs share one of 2³² hashes.
  const count = 1 << 19;
  const words = new Uint32Array(2 * count).map((_, at) => (at % 2 ? at : Math.imul(at, 0x9e3779b1) >>> 3));
  const bytes = new Uint8Array(words.buffer);
  const names = new Names();
  const misnumbered = () =>
    words.subarray(0, count).findIndex((_, at) => names.numberOf(bytes, 8 * at, 8 * at + 8) !== at);
  expect([misnumbered(), misnumbered()]).toEqual([-1, -1]);
});

function graphWith(...inputs: string[]) {
  const nodes = [
    message({ [NodeDef.name]: "user", [NodeDef.op]: "AddN", [NodeDef.inputs]: inputs }),
    message({ [NodeDef.name]: "größe", [NodeDef.op]: "Split" }),
  ];
  return new Graph(Message.of(message({ [GraphDef.nodes]: nodes })));
}

test("an edge in any spelling leads to its node, and one to no node leads to an absent one", () => {
  const graph = graphWith("größe", "größe:12", "größe:output:3", "argument", "^größe");
  const [user, split] = graph.nodes();
  const argument = graph.endpoint("argument").node;
  expect(user.inputs.map(({ node, output, index }) => [node.position, output, index])).toEqual([
    [split.position, undefined, 0],
    [split.position, undefined, 12],
    [split.position, "output", 3],
    [argument.position, undefined, 0],
  ]);
  expect(user.controls.map(({ name }) => name)).toEqual(["größe"]);
  expect([split.isAbsent, argument.isAbsent, graph.nodes().length]).toEqual([false, true, 2]);
});

test.each(["größe:", "größe:x", "größe:1:", "größe:-1"])("the edge %s is refused", (input) => {
  expect(() => graphWith(input).nodes()[0].inputs).toThrow(
    `"${input}" does not end in the number of an output`,
  );
});
