/** Turns graphs and the functions that they reach into IR, node for node. It infers and folds nothing. */

import * as tf from "../../dialects/tf/index.ts";
import { type Attribute, type Attributes, SymbolRef } from "../../ir/attribute.ts";
import { Builder } from "../../ir/builder.ts";
import { Call, Return } from "../../ir/core-ops.ts";
import { nodeLocation } from "../../ir/location.ts";
import { freshSymbol, Module } from "../../ir/module.ts";
import { Block, type Value } from "../../ir/operation.ts";
import type { OpRecord } from "../../ir/record.ts";
import { ConversionError, diagnosed, invalid, unsupported } from "../../support/errors.ts";
import { limits } from "../../support/limits.ts";
import { memoized, repeat } from "../../support/lists.ts";
import { plural, quote } from "../../support/text.ts";
import { Constant } from "../../tensor/constant.ts";
import { isDType } from "../../tensor/dtype.ts";
import { tensorType, type TensorType, unknownType } from "../../tensor/type.ts";
import type { AssetFile } from "./assets.ts";
import { readAttribute } from "./attributes.ts";
import type { Declarations, DeclaredResults } from "./declarations.ts";
import type { Endpoint, Graph, Node } from "./graph.ts";
import type { Library, LibraryFunction } from "./library.ts";
import type { Message } from "./protobuf.ts";
import { References, resourceForm } from "./references.ts";
import { declaredGroups, resultAt, type ResultGroup, type Results, usedGroups } from "./results.ts";
import { dataflowKind, Feeds, type Goal, schedule } from "./schedule.ts";
import { NameAttrList } from "./schema.ts";
import { isTable, isVariable, type Variable, variableOf } from "./variables.ts";

export interface Output {
  readonly name: string;
  readonly endpoint: Endpoint;
}

export interface Input extends Output {
  readonly type: TensorType;
}

/** A part of the main graph that becomes a public function. */
export interface Entry {
  readonly key: string;
  readonly inputs: readonly Input[];
  readonly outputs: readonly Output[];
}

/** The value of a `Const` node, for a format that keeps it outside the graph. */
export type ConstantReader = (node: Node) => Constant;

/** A function's attributes that say what it computes, so that it can be fused. */
const keptFunctionAttributes = ["_implements", "api_implements"];

export function isPlaceholder(node: Node): boolean {
  return node.op === "Placeholder" || node.op === "PlaceholderV2";
}

export class Importer {
  readonly module: Module = new Module();
  /** The variables that were reached, by symbol. */
  readonly variables: Map<string, Variable> = new Map();
  readonly tables: Map<string, Variable> = new Map();
  private readonly library: Library;
  private readonly declarations: Declarations | undefined;
  private readonly readConstant: ConstantReader | undefined;
  private readonly references = new References();
  private readonly symbols = new Set<string>();
  private readonly functionSymbols = new Map<LibraryFunction, SymbolRef>();
  /** The functions that are referred to, but not yet imported. */
  private readonly pending: { readonly definition: LibraryFunction; readonly body: Block }[] = [];
  private readonly variableSymbols = new Map<string, string>();
  private resultCount = 0;
  /** Whether a TPU computation has been met. Only then are nodes searched for the marks of one. */
  private keepsMarks = false;

  /** With `declarations`, every op gets all that the file says of it, so that it can be passed on to the runtime. */
  constructor(library: Library, declarations?: Declarations, readConstant?: ConstantReader) {
    this.library = library;
    this.declarations = declarations;
    this.readConstant = readConstant;
  }

  /** Imports the entries, and then every function that they reach. */
  async import(graph: Graph, entries: readonly Entry[]): Promise<void> {
    const names = entries.map((entry) => this.newSymbol(entry.key));
    for (const [index, entry] of entries.entries()) await this.importEntry(graph, entry, names[index]);
    await this.importPending();
  }

  /** Imports the nodes that run as the model loads, as a function. Each asset's tensor holds its file's name. */
  async importInitializer(
    graph: Graph,
    targets: readonly Node[],
    assets: readonly AssetFile[],
  ): Promise<SymbolRef> {
    const body = new Block();
    const feeds = new Feeds<Value>();
    for (const { endpoint, filename } of assets) {
      const name = Constant.fromData("string", [], [new TextEncoder().encode(filename)]);
      feeds.set(endpoint, new Builder(body).value(name));
    }
    await this.importBody(body, graph, feeds, { outputs: [], targets }, undefined);
    const symbol = this.newSymbol("session_initializer");
    this.module.addFunction(symbol, body, undefined, nodeLocation(targets[0].name));
    await this.importPending();
    return new SymbolRef(symbol);
  }

  private async importPending(): Promise<void> {
    // The list grows as it is walked, so a deep chain of calls needs no recursion.
    for (const { definition, body } of this.pending) await this.importFunction(definition, body);
    this.pending.length = 0;
  }

  private async importEntry(graph: Graph, { key, inputs, outputs }: Entry, symbol: string): Promise<void> {
    const body = new Block(inputs.map((input) => input.type));
    const feeds = new Feeds<Value>();
    inputs.forEach(({ name, endpoint }, index) => {
      if (feeds.get(endpoint))
        throw new ConversionError(`the input ${quote(name)} feeds a tensor a second time`);
      feeds.set(endpoint, body.arguments[index]);
    });
    const goal = { outputs: outputs.map((output) => output.endpoint), targets: [] };
    await this.importBody(body, graph, feeds, goal, undefined);
    const names = (ports: readonly Output[]): string[] => ports.map((port) => port.name);
    const signature = { key, inputs: names(inputs), outputs: names(outputs) };
    this.module.addFunction(symbol, body, signature, nodeLocation(key));
  }

  private async importFunction(definition: LibraryFunction, body: Block): Promise<void> {
    const feeds = Feeds.of(definition.parameters, (index) => body.arguments[index]);
    const goal = { outputs: definition.results(), targets: this.effectsOf(definition) };
    await this.importBody(body, definition.graph, feeds, goal, definition);
    const { name } = this.functionSymbol(definition);
    this.module.addFunction(name, body, undefined, nodeLocation(definition.name), marksOf(definition));
  }

  /** The nodes of a function that run whether or not their results are used. */
  private effectsOf(definition: LibraryFunction): Node[] {
    const declared = definition.controlResults();
    // An op that we have no record of might write, unless the function lists those that do.
    const isListed = declared.length > 0 || !definition.isStateful;
    const writes = (node: Node): boolean => {
      const { isDefined, traits } = tf.dialect.lookup(node.op);
      if (isDefined) return traits.effect === "write";
      return this.library.calleeOf(node)?.isStateful ?? !isListed;
    };
    return declared.concat(definition.graph.nodes().filter(writes));
  }

  private async importBody(
    body: Block,
    graph: Graph,
    feeds: Feeds<Value>,
    goal: Goal,
    owner: LibraryFunction | undefined,
  ): Promise<void> {
    const nodes = schedule(graph, feeds, goal);
    this.keepsMarks ||= nodes.some((node) => node.op === "TPUReplicateMetadata");
    const builder = new Builder(body);
    const imported = Array<Results>(graph.size);
    const valueOf = (endpoint: Endpoint): Value =>
      feeds.get(endpoint) ?? resultAt(imported[endpoint.node.position], endpoint);
    let uses: Map<Node, Endpoint[]> | undefined;
    const usesOf = (node: Node): Endpoint[] => (uses ??= usesByNode(nodes, goal)).get(node) ?? [];
    if (nodes.some(dataflowKind)) {
      const { importDataflow } = await import("./dataflow.ts");
      const operands = importDataflow(nodes, goal, {
        builder,
        feeds,
        references: this.references,
        importNode: (node, inputs) => this.importNode(builder, node, inputs, owner, usesOf),
        resultTypes: (count) => this.resultTypes(count),
      });
      builder.create(Return, { operands });
      return;
    }
    for (const node of nodes) {
      try {
        builder.location = nodeLocation(node.name);
        imported[node.position] = this.importNode(builder, node, node.inputs.map(valueOf), owner, usesOf);
      } catch (error) {
        throw diagnosed(error, { node: node.describe() });
      }
    }
    builder.location = nodeLocation(owner?.name ?? "outputs");
    builder.create(Return, {
      operands: goal.outputs.map((output) => this.references.read(valueOf(output), builder)),
    });
  }

  private importNode(
    builder: Builder,
    node: Node,
    inputs: readonly Value[],
    owner: LibraryFunction | undefined,
    usesOf: (node: Node) => Endpoint[],
  ): Results {
    const { op } = node;
    if (isPlaceholder(node)) {
      throw new ConversionError("the outputs depend on this placeholder, but it is not an input", {
        hint: "Make it one of the inputs.",
      });
    }
    if (this.references.isAlias(op, inputs)) return { values: inputs, groups: [] };
    const operands = this.references.operandsOf(op, inputs, builder);
    const callee = this.library.calleeOf(node);
    // The last operand of a TPUPartitionedCall only picks a core.
    const passed = op === "TPUPartitionedCall" ? operands.slice(0, -1) : operands;
    if (callee) return this.importCall(builder, node, callee, passed);

    const record = tf.dialect.lookup(resourceForm(op));
    record.checkOperandCount(operands.length);
    const given =
      record === tf.Const && this.readConstant
        ? { value: this.readConstant(node) }
        : this.attributesOf(node, record);
    if (isVariable(node) || isTable(node)) given.shared_name = this.variableSymbol(variableOf(node, owner));
    if (this.keepsMarks) Object.assign(given, this.named(node, Object.values(tf.deviceMarks)));
    const attributes = record.readAttributes(given);
    if (record === tf.Const) return { values: [builder.value(attributes.value as Constant)], groups: [] };

    const used = record.isDefined ? undefined : usedGroups(usesOf(node));
    const { groups, types } = used
      ? this.resultsOfUndefined(node, used)
      : this.resultsOfDefined(node, record, record.resultCount(attributes, operands.length));
    const isUnordered = groups === used && used.some(({ name }) => name !== "");
    const marked = isUnordered ? { ...attributes, [tf.unorderedResults]: true } : attributes;
    const { results } = builder.create(record, { operands, attributes: marked, types });
    return { values: this.references.resultsOf(op, operands, results), groups };
  }

  /** Inference will give their types, unless it refuses the op. */
  private resultsOfDefined(node: Node, record: OpRecord, count: number): DeclaredResults {
    const unknown = this.resultTypes(count);
    const isDeclared = this.declarations && node.op === resourceForm(node.op) && !isTable(node);
    const elements = isDeclared ? this.declarations.elementsOf(node) : undefined;
    const isPlain = elements?.length === count && elements.every(isDType);
    const types = isPlain ? elements.map((element) => tensorType(element, undefined)) : unknown;
    return { groups: declaredGroups(record, count), types };
  }

  private resultsOfUndefined(node: Node, used: readonly ResultGroup[]): DeclaredResults {
    const declared = this.declarations?.resultsOf(node, used);
    const unknown = this.resultTypes(
      declared?.types.length ?? used.reduce((sum, group) => sum + group.count, 0),
    );
    return declared ?? { groups: used, types: unknown };
  }

  private importCall(
    builder: Builder,
    node: Node,
    callee: LibraryFunction,
    operands: readonly Value[],
  ): Results {
    const { name, parameters, resultNames } = callee;
    if (operands.length !== parameters.length) {
      invalid(`it has ${plural(operands.length, "operand")}, but ${quote(name)} takes ${parameters.length}`);
    }
    const marks = this.named(
      node,
      this.keepsMarks ? Object.values(tf.deviceMarks) : [tf.deviceMarks.mustCompile],
    );
    const attributes = { ...marks, callee: this.functionSymbol(callee) };
    const { results } = builder.create(Call, {
      operands,
      attributes,
      types: this.resultTypes(resultNames.length),
    });
    const groups = node.op === name ? resultNames.map((result) => ({ name: result, count: 1 })) : [];
    return { values: results, groups };
  }

  /** Those that the record declares, or all if there is no record or the op may be passed on. */
  private attributesOf(node: Node, record: OpRecord): Record<string, Attribute> {
    if (!record.isDefined || this.declarations) {
      const all = this.declarations?.attributesOf(node) ?? node.allAttributes();
      const entries = Array.from(all, ([name, value]) => [name, readAttribute(value, this.readFunction)]);
      return Object.fromEntries(this.declarations ? [...entries, [tf.sourceOp, node.op]] : entries);
    }
    return this.named(node, Object.keys(record.attributes));
  }

  private named(node: Node, names: readonly string[]): Record<string, Attribute> {
    const attributes: Record<string, Attribute> = {};
    for (let at = 0; at < names.length; at++) {
      const value = node.attribute(names[at]);
      if (value) attributes[names[at]] = readAttribute(value, this.readFunction);
    }
    return attributes;
  }

  private readonly readFunction = (reference: Message): SymbolRef =>
    this.functionSymbol(this.library.get(reference.string(NameAttrList.name)));

  private resultTypes(count: number): TensorType[] {
    if (count < 0) invalid(`it cannot have ${count} results`);
    this.resultCount += count;
    if (this.resultCount > limits.operations) {
      invalid(`the graph has more results than the limit of ${limits.operations}`);
    }
    return repeat(unknownType, count);
  }

  private functionSymbol(definition: LibraryFunction): SymbolRef {
    return memoized(this.functionSymbols, definition, () => {
      const types = definition.parameterElements().map((element) => tensorType(element, undefined));
      this.pending.push({ definition, body: new Block(types) });
      return new SymbolRef(this.newSymbol(definition.name));
    });
  }

  private variableSymbol(variable: Variable): string {
    return memoized(this.variableSymbols, variable.identity, () => {
      const symbol = this.newSymbol(variable.name);
      (isTable(variable.node) ? this.tables : this.variables).set(symbol, variable);
      return symbol;
    });
  }

  /** Signatures, functions and variables each have their own names in TensorFlow, but share a module's. */
  private newSymbol(name: string): string {
    return freshSymbol(name, this.symbols);
  }
}

function usesByNode(nodes: readonly Node[], goal: Goal): Map<Node, Endpoint[]> {
  const uses = new Map<Node, Endpoint[]>();
  for (const endpoint of nodes.flatMap((node) => node.inputs).concat(goal.outputs)) {
    memoized(uses, endpoint.node, () => []).push(endpoint);
  }
  return uses;
}

function marksOf(definition: LibraryFunction): Attributes {
  const marks: Record<string, Attribute> = {};
  for (const name of keptFunctionAttributes) {
    const value = definition.attribute(name);
    if (value) marks[`tf.${name}`] = readAttribute(value, readInterface);
  }
  return marks;
}

/** `_implements` may be spelled like a function, but it names an interface and gives that its options. */
function readInterface(reference: Message): Attribute {
  const nested = (): never => unsupported("an option of _implements cannot be a function");
  const options = Array.from(
    reference.messageMap(NameAttrList.attributes),
    ([name, value]) => [name, readAttribute(value, nested)] as const,
  );
  return new Map<string, Attribute>([
    ["name", reference.string(NameAttrList.name)],
    ["attributes", new Map(options)],
  ]);
}
