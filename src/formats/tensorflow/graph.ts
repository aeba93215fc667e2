/** Graphs, functions and their nodes as a file has them, each decoded when it is first asked for. */

import { describeLocation, nodeLocation } from "../../ir/location.ts";
import { ConversionError, invalid, unsupported } from "../../support/errors.ts";
import { memoized } from "../../support/lists.ts";
import { printable, quote } from "../../support/text.ts";
import type { ElementType } from "../../tensor/type.ts";
import type { Message } from "./protobuf.ts";
import * as schema from "./schema.ts";
import { elementOf } from "./tensors.ts";

/** One result of a node, or an argument of a function. */
export interface Endpoint {
  readonly node: string;
  /** Inside a function, results are named, and `index` counts among those of that name. */
  readonly output?: string;
  readonly index: number;
}

/** From `node`, `node:1` or `node:output:1`. */
export function parseEndpoint(text: string, user?: Node): Endpoint {
  const first = text.indexOf(":");
  if (first < 0) return { node: text, output: undefined, index: 0 };
  const last = text.lastIndexOf(":");
  const index = text.slice(last + 1);
  if (index !== "0" && !/^\d+$/.test(index)) {
    throw new ConversionError(`${quote(text)} does not end in the number of an output`, {
      node: user?.describe(),
    });
  }
  const output = first === last ? undefined : text.slice(first + 1, last);
  return { node: text.slice(0, first), output, index: Number(index) };
}

interface Edges {
  readonly inputs: readonly Endpoint[];
  /** The nodes that must run first. */
  readonly controls: readonly string[];
}

export class Node {
  readonly name: string;
  /** Its place among the graph's nodes. */
  readonly position: number;
  private readonly message: Message;
  private decodedOp: string | undefined = undefined;
  private decodedEdges: Edges | undefined = undefined;

  constructor(message: Message, position: number) {
    this.name = message.string(schema.NodeDef.name);
    this.position = position;
    this.message = message;
  }

  get op(): string {
    return (this.decodedOp ??= this.message.string(schema.NodeDef.op));
  }

  get device(): string {
    return this.message.string(schema.NodeDef.device);
  }

  get inputs(): readonly Endpoint[] {
    return (this.decodedEdges ??= this.readEdges()).inputs;
  }

  get controls(): readonly string[] {
    return (this.decodedEdges ??= this.readEdges()).controls;
  }

  /** An `AttrValue`. */
  attribute(name: string): Message | undefined {
    return this.message.lookup(schema.NodeDef.attributes, name);
  }

  allAttributes(): Map<string, Message> {
    return this.message.messageMap(schema.NodeDef.attributes);
  }

  /** A string attribute, which is empty if it is absent. */
  text(attribute: string): string {
    return this.attribute(attribute)?.string(schema.AttrValue.string) ?? "";
  }

  /** For a message. */
  describe(): string {
    return `${describeLocation(nodeLocation(this.name))} (tf.${printable(this.op)})`;
  }

  private readEdges(): Edges {
    const inputs: Endpoint[] = [];
    const controls: string[] = [];
    this.message.strings(schema.NodeDef.inputs).forEach((input) => {
      if (input[0] === "^") controls.push(input.slice(1));
      else inputs.push(parseEndpoint(input, this));
    });
    return { inputs, controls };
  }
}

/** The nodes of a GraphDef or of one function. */
export class Graph {
  readonly nodes: readonly Node[];
  private readonly byName = new Map<string, Node>();

  constructor(messages: readonly Message[]) {
    this.nodes = messages.map((message, position) => {
      const node = new Node(message, position);
      if (this.byName.has(node.name)) throw new ConversionError(`two nodes are named ${quote(node.name)}`);
      this.byName.set(node.name, node);
      return node;
    });
  }

  find(name: string): Node | undefined {
    return this.byName.get(name);
  }

  /** The node that `user`, or else the graph's outside, refers to. */
  get(name: string, user?: Node): Node {
    const node = this.byName.get(name);
    if (node) return node;
    throw new ConversionError(`the node ${quote(name)} is needed, but is not in the graph`, {
      node: user?.describe(),
      hint: "The file is incomplete or damaged. Export the model again.",
    });
  }
}

export interface Parameter {
  readonly name: string;
  readonly element: ElementType;
}

export class LibraryFunction {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly resultNames: readonly string[];
  readonly isStateful: boolean;
  private readonly message: Message;
  private decodedGraph: Graph | undefined = undefined;

  constructor(message: Message) {
    const signature = message.child(schema.FunctionDef.signature);
    this.message = message;
    this.name = signature.string(schema.OpDef.name);
    this.parameters = signature.children(schema.OpDef.inputs).map((each) => this.readParameter(each));
    this.resultNames = signature.children(schema.OpDef.outputs).map((each) => this.readParameter(each).name);
    this.isStateful = signature.integer(schema.OpDef.isStateful) !== 0;
  }

  get graph(): Graph {
    return (this.decodedGraph ??= new Graph(this.message.children(schema.FunctionDef.nodes)));
  }

  /** Where each result comes from. */
  results(): Endpoint[] {
    const returns = this.message.stringMap(schema.FunctionDef.returns);
    return this.resultNames.map((name) =>
      parseEndpoint(
        returns.get(name) ?? invalid(`the function ${quote(this.name)} never sets ${quote(name)}`),
      ),
    );
  }

  /** The nodes that must run although no result needs them. */
  controlResults(): string[] {
    return [...this.message.stringMap(schema.FunctionDef.controlReturns).values()];
  }

  attribute(name: string): Message | undefined {
    return this.message.lookup(schema.FunctionDef.attributes, name);
  }

  private readParameter(argument: Message): Parameter {
    const dtype = argument.integer(schema.ArgDef.dtype);
    if (dtype === 0 || argument.find(schema.ArgDef.countAttribute)) {
      unsupported(`the function ${quote(this.name)} is a template, with no fixed types`);
    }
    return { name: argument.string(schema.ArgDef.name), element: elementOf(dtype) };
  }
}

/** The ops that call their attribute `f`. They differ only in where and when they run it. */
const calls = new Set(["PartitionedCall", "StatefulPartitionedCall", "TPUPartitionedCall", "BatchFunction"]);

/** A GraphDef's functions. Most serve only training, so no more than their names is read up front. */
export class Library {
  private readonly messages = new Map<string, Message>();
  private readonly decoded = new Map<string, LibraryFunction>();

  constructor(...graphDefs: Message[]) {
    for (const library of graphDefs.flatMap((each) => each.children(schema.GraphDef.library))) {
      for (const message of library.children(schema.FunctionDefLibrary.functions)) {
        this.messages.set(message.child(schema.FunctionDef.signature).string(schema.OpDef.name), message);
      }
    }
  }

  get(name: string): LibraryFunction {
    const message = this.messages.get(name) ?? invalid(`the function ${quote(name)} is not in the file`);
    return memoized(this.decoded, name, () => new LibraryFunction(message));
  }

  /** The function that a node does nothing but call, if it is such a node. */
  calleeOf(node: Node): LibraryFunction | undefined {
    if (!calls.has(node.op)) {
      return this.messages.has(node.op) ? this.get(node.op) : undefined;
    }
    const attribute = node.attribute("f") ?? invalid("it lacks the attribute f");
    return this.get(attribute.child(schema.AttrValue.function).string(schema.NameAttrList.name));
  }
}
