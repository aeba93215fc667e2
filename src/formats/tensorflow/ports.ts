/** The part of a graph between the inputs and outputs that the user names, or that are obvious. */

import * as tf from "../../dialects/tf/index.ts";
import { defaultSignatureKey } from "../../ir/module.ts";
import { ConversionError, diagnosed } from "../../support/errors.ts";
import { quote, quoteAll, suggest } from "../../support/text.ts";
import type { ReadOptions } from "../format.ts";
import { cutType, placeholderType } from "./feed-types.ts";
import { type Graph, needed, type Node } from "./graph.ts";
import { type Entry, type Input, isPlaceholder, type Output } from "./importer.ts";
import type { Message } from "./protobuf.ts";
import { Feeds, type Goal, reach } from "./schedule.ts";
import { GraphDef, VersionDef } from "./schema.ts";
import { isVariable } from "./variables.ts";

/** More loose ends than this are leftovers of training, and not a model's outputs. */
const mostObviousOutputs = 16;

/** What a file says of a graph's inputs and outputs. A side that it leaves out has to be obvious. */
export interface DeclaredPorts {
  readonly key: string;
  readonly inputs?: readonly Output[];
  readonly outputs?: readonly Output[];
}

/** With a `signature`, its names count as well as the nodes', and it supplies the side that is not named. */
export function cutEntry(
  graph: Graph,
  graphDef: Message,
  options: ReadOptions,
  signature?: DeclaredPorts,
): Entry {
  const producer = graphDef.child(GraphDef.versions).integer(VersionDef.producer);
  const namesOf = (ports: readonly { name: string }[] | undefined): string[] | undefined =>
    ports?.map((port) => port.name);
  const outputNames = options.outputs ?? namesOf(signature?.outputs) ?? obviousOutputs(graph);
  const outputs = findPorts(graph, outputNames, "output", signature?.outputs);
  const inputNames =
    options.inputs ??
    namesOf(signature?.inputs) ??
    namesOf(reach(graph, new Feeds(), goalOf(outputs)).nodes.filter(isPlaceholder))!;
  const inputs = findPorts(graph, inputNames, "input", signature?.inputs).map((port) =>
    typed(port, needed(port.endpoint.node), producer),
  );
  return { key: signature?.key ?? defaultSignatureKey, inputs, outputs };
}

export function goalOf(outputs: readonly Output[]): Goal {
  return { outputs: outputs.map((output) => output.endpoint), targets: [] };
}

function findPorts(
  graph: Graph,
  names: readonly string[],
  role: "input" | "output",
  named: readonly Output[] = [],
): Output[] {
  const seen = new Set<string>();
  return names.map((name) => {
    if (seen.has(name)) throw new ConversionError(`the ${role} ${quote(name)} is named twice`);
    seen.add(name);
    const declared = named.find((port) => port.name === name);
    if (declared) return declared;
    const endpoint = graph.endpoint(name);
    if (endpoint.output === undefined && !endpoint.node.isAbsent) return { name, endpoint };
    // The likely choices come first, since a long list is cut short.
    const likely = role === "input" ? graph.nodes().filter(isPlaceholder) : looseEnds(graph);
    const choices = [...new Set([...named, ...likely, ...graph.nodes()].map((each) => each.name))];
    throw new ConversionError(`the ${role} ${quote(name)} is not a node of the graph`, {
      hint: suggest(endpoint.node.name, choices),
    });
  });
}

function typed(port: Output, node: Node, producer: number): Input {
  try {
    const { index } = port.endpoint;
    const isDeclared = isPlaceholder(node) || node.op === "PlaceholderWithDefault";
    return { ...port, type: isDeclared ? placeholderType(node, index, producer) : cutType(node, index) };
  } catch (error) {
    throw diagnosed(error, { node: node.describe() });
  }
}

/** The nodes that compute something which no other node takes. */
function looseEnds(graph: Graph): Node[] {
  const nodes = graph.nodes();
  const used = new Set(nodes.flatMap((node) => node.inputs.map((input) => input.node)));
  const awaited = new Set(nodes.flatMap((node) => (node.op === "NoOp" ? [] : node.controls)));
  return nodes.filter(
    (node) =>
      node.inputs.length > 0 &&
      !used.has(node) &&
      !awaited.has(node) &&
      tf.dialect.lookup(node.op).results.length > 0,
  );
}

function obviousOutputs(graph: Graph): string[] {
  const ends = looseEnds(graph);
  const names = ends.map((node) => node.name);
  const hasOneResult = (node: Node): boolean => {
    const { isDefined, results } = tf.dialect.lookup(node.op);
    return !isDefined || (results.length === 1 && results[0].arity === "one");
  };
  // A graph that still has variables also has initializers and savers, whose ends are no outputs.
  const most = graph.nodes().some(isVariable) ? 1 : mostObviousOutputs;
  if (ends.length > 0 && ends.length <= most && ends.every(hasOneResult)) return names;
  const choices = ends.length > 0 ? names : graph.nodes().map((node) => node.name);
  throw new ConversionError("the graph does not make clear what its outputs are", {
    hint: `Name them with --outputs, each with an optional :port. Choose from ${quoteAll(choices)}.`,
  });
}
