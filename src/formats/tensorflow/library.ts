/** The functions of a GraphDef, each decoded when it is first asked for. */

import { invalid, unsupported } from "../../support/errors.ts";
import { memoized } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import type { ElementType } from "../../tensor/type.ts";
import { type Endpoint, Graph, type Node } from "./graph.ts";
import type { Message } from "./protobuf.ts";
import * as schema from "./schema.ts";
import { elementOf } from "./tensors.ts";

export class LibraryFunction {
  readonly name: string;
  readonly graph: Graph;
  /** The names by which the graph's nodes take the arguments. */
  readonly parameters: readonly Node[];
  readonly resultNames: readonly string[];
  readonly isStateful: boolean;
  private readonly message: Message;
  private readonly signature: Message;

  constructor(message: Message) {
    const signature = message.child(schema.FunctionDef.signature);
    this.message = message;
    this.signature = signature;
    this.name = signature.string(schema.OpDef.name);
    this.graph = new Graph(message, schema.FunctionDef.nodes);
    this.parameters = signature
      .children(schema.OpDef.inputs)
      .map((each) => this.graph.nodeNamedIn(each, schema.ArgDef.name));
    this.resultNames = signature
      .children(schema.OpDef.outputs)
      .map((each) => each.string(schema.ArgDef.name));
    this.isStateful = signature.integer(schema.OpDef.isStateful) !== 0;
  }

  /** Throws `Unsupported` for a template. */
  parameterElements(): ElementType[] {
    for (const output of this.signature.children(schema.OpDef.outputs)) this.elementOf(output);
    return this.signature.children(schema.OpDef.inputs).map((input) => this.elementOf(input));
  }

  /** Where each result comes from. */
  results(): Endpoint[] {
    const returns = this.message.stringMap(schema.FunctionDef.returns);
    return this.resultNames.map((name) =>
      this.graph.endpoint(
        returns.get(name) ?? invalid(`the function ${quote(this.name)} never sets ${quote(name)}`),
      ),
    );
  }

  /** The nodes that must run although no result needs them. */
  controlResults(): Node[] {
    return this.message
      .children(schema.FunctionDef.controlReturns)
      .map((entry) => this.graph.nodeNamedIn(entry, schema.MapEntry.value));
  }

  attribute(name: string): Message | undefined {
    return this.message.lookup(schema.FunctionDef.attributes, name);
  }

  private elementOf(argument: Message): ElementType {
    const dtype = argument.integer(schema.ArgDef.dtype);
    if (dtype === 0 || argument.has(schema.ArgDef.countAttribute)) {
      unsupported(`the function ${quote(this.name)} is a template, with no fixed types`);
    }
    return elementOf(dtype);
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
