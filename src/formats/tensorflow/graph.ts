/** A graph and its nodes as a file has them, each decoded when it is first asked for. */

import { describeLocation, nodeLocation } from "../../ir/location.ts";
import { ConversionError } from "../../support/errors.ts";
import { none, range } from "../../support/lists.ts";
import { printable, quote } from "../../support/text.ts";
import { Names } from "./names.ts";
import { Message } from "./protobuf.ts";
import { AttrValue, GraphDef, NodeDef } from "./schema.ts";

/** One result of a node, or an argument of a function. */
export interface Endpoint {
  readonly node: Node;
  /** Inside a function, results are named, and `index` counts among those of that name. */
  readonly output: string | undefined;
  readonly index: number;
}

interface Edges {
  readonly inputs: readonly Endpoint[];
  /** The nodes that must run first. */
  readonly controls: readonly Node[];
}

const [colon, caret, zero] = Array.from(":^0", (character) => character.charCodeAt(0));
const encoder = new TextEncoder();
const noMessage = Message.of(new Uint8Array());

/** What a name stands for. It is absent if the graph only refers to it, as to an argument, and then has no op. */
export class Node {
  /** Its place among the graph's nodes. Those that are absent come last. */
  readonly position: number;
  readonly isAbsent: boolean;
  readonly op: string;
  private readonly graph: Graph;
  private readonly message: Message;
  private edges: Edges | undefined = undefined;

  constructor(graph: Graph, position: number, op: string, message: Message) {
    this.position = position;
    this.isAbsent = message === noMessage;
    this.op = op;
    this.graph = graph;
    this.message = message;
  }

  get name(): string {
    return this.graph.nameOf(this);
  }

  get device(): string {
    return this.message.string(NodeDef.device);
  }

  get inputs(): readonly Endpoint[] {
    return (this.edges ??= this.graph.readEdges(this.message, this)).inputs;
  }

  get controls(): readonly Node[] {
    return (this.edges ??= this.graph.readEdges(this.message, this)).controls;
  }

  /** An `AttrValue`. */
  attribute(name: string): Message | undefined {
    return this.message.lookup(NodeDef.attributes, name);
  }

  allAttributes(): Map<string, Message> {
    return this.message.messageMap(NodeDef.attributes);
  }

  /** A string attribute, which is empty if it is absent. */
  text(attribute: string): string {
    return this.attribute(attribute)?.string(AttrValue.string) ?? "";
  }

  /** For a message. */
  describe(): string {
    return `${describeLocation(nodeLocation(this.name))} (tf.${printable(this.op)})`;
  }
}

/** The node, which `user` or else the graph's outside cannot do without. */
export function needed(node: Node, user?: Node): Node {
  if (!node.isAbsent) return node;
  throw new ConversionError(`the node ${quote(node.name)} is needed, but is not in the graph`, {
    node: user?.describe(),
    hint: "The file is incomplete or damaged. Export the model again.",
  });
}

/** The nodes of a GraphDef or of one function. Most of a SavedModel's serve only training, and cost only their names. */
export class Graph {
  /** How many nodes there are, besides those that are absent. */
  readonly size: number;
  /** A name's number is its node's position. */
  private readonly names = new Names();
  /** The names of ops and of their results. */
  private readonly words = new Names();
  private readonly messages: readonly Message[];
  private readonly decoded: (Node | undefined)[];

  /** `field` is the one that holds the nodes. */
  constructor(message: Message, field: number = GraphDef.nodes) {
    this.messages = message.children(field);
    this.size = this.messages.length;
    this.decoded = Array<Node | undefined>(this.size);
    this.messages.forEach((node, position) => {
      const name = node.name(NodeDef.name, this.names);
      if (name !== position)
        throw new ConversionError(`two nodes are named ${quote(this.names.textOf(name))}`);
    });
  }

  /** All that are not absent. */
  nodes(): Node[] {
    return range(0, this.size).map((position) => this.nodeAt(position));
  }

  nameOf(node: Node): string {
    return this.names.textOf(node.position);
  }

  /** The node that a string field of a message names. */
  nodeNamedIn(message: Message, field: number): Node {
    return this.nodeAt(message.name(field, this.names));
  }

  /** From `node`, `node:1` or `node:output:1`. */
  endpoint(text: string): Endpoint {
    const bytes = encoder.encode(text);
    return this.readEndpoint(bytes, 0, bytes.length, undefined);
  }

  readEdges(message: Message, user: Node): Edges {
    const inputs: Endpoint[] = [];
    const controls: Node[] = [];
    for (const field = message.fields(); field.next(NodeDef.inputs);) {
      const { bytes, start, end } = field.run();
      if (start < end && bytes[start] === caret)
        controls.push(this.nodeAt(this.names.numberOf(bytes, start + 1, end)));
      else inputs.push(this.readEndpoint(bytes, start, end, user));
    }
    // Lists that have grown have room to spare, and these are kept.
    return { inputs: inputs.slice(), controls: controls.length === 0 ? none : controls };
  }

  private readEndpoint(bytes: Uint8Array, start: number, end: number, user: Node | undefined): Endpoint {
    const first = firstColon(bytes, start, end);
    const node = this.nodeAt(this.names.numberOf(bytes, start, first));
    if (first === end) return { node, output: undefined, index: 0 };
    let last = end - 1;
    while (bytes[last] !== colon) last--;
    const index = decimalIn(bytes, last + 1, end);
    if (index === undefined) {
      const text = this.words.text(bytes, start, end);
      throw new ConversionError(`${quote(text)} does not end in the number of an output`, {
        node: user?.describe(),
      });
    }
    return { node, output: first === last ? undefined : this.words.text(bytes, first + 1, last), index };
  }

  private nodeAt(position: number): Node {
    return (this.decoded[position] ??= this.readNode(position));
  }

  private readNode(position: number): Node {
    const message = this.messages.at(position) ?? noMessage;
    return new Node(this, position, this.words.textOf(message.name(NodeDef.op, this.words)), message);
  }
}

/** `end`, if there is none. */
function firstColon(bytes: Uint8Array, start: number, end: number): number {
  while (start < end && bytes[start] !== colon) start++;
  return start;
}

function decimalIn(bytes: Uint8Array, start: number, end: number): number | undefined {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - zero;
    if (digit < 0 || digit > 9) return undefined;
    value = 10 * value + digit;
  }
  return start < end ? value : undefined;
}
