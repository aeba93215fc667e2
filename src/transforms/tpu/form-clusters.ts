/** Gathers the ops that are marked for one device computation into a `tf_device.cluster`. */

import * as device from "../../dialects/tf-device.ts";
import * as executor from "../../dialects/tf-executor.ts";
import * as tf from "../../dialects/tf/index.ts";
import { deviceMarks } from "../../dialects/tf/tpu.ts";
import { type Attributes, symbolsIn } from "../../ir/attribute.ts";
import type { Module } from "../../ir/module.ts";
import type { Block, Operation } from "../../ir/operation.ts";
import { ancestorsOf, withNested } from "../../ir/queries.ts";
import type { Pass } from "../../rewrite/pass.ts";
import { Rewriter } from "../../rewrite/rewriter.ts";
import { memoized } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import { raiseDataflow } from "../dataflow/raise.ts";
import { clusterNameOf, refuse, textOf } from "./marks.ts";
import { replicate } from "./replicate.ts";
import { enclose, Scheduler } from "./stages.ts";

/** For a replicated graph. Marks without a `TPUReplicateMetadata` in their block, or one around it, are left alone. */
export const formTpuClusters: Pass = {
  name: "form-tpu-clusters",
  run(module, context) {
    if (spansIslands(module)) raiseDataflow.run(module, context);
    const b = new Rewriter(module.body);
    const scheduler = new Scheduler(module);
    const described = module.body.walk().filter((op) => op.record === tf.TPUReplicateMetadata);
    for (const block of new Set(described.map((op) => op.parent!))) {
      for (const [metadata, members] of computationsIn(block))
        formReplicated(metadata, members, scheduler, b);
    }
  },
};

/** For any other graph: each call that must be compiled is a cluster, and so are the other ops of one device type. */
export const formXlaClusters: Pass = {
  name: "form-xla-clusters",
  run(module) {
    const b = new Rewriter(module.body);
    const scheduler = new Scheduler(module);
    const compiled = functionsInClusters(module);
    const groups = new Map<Block | Operation, Map<string | undefined, Operation[]>>();
    for (const op of module.body.walk()) {
      if (!mustCompile(op)) continue;
      if ([...ancestorsOf(op)].some((outer) => compiled.has(outer) || isCompiled(outer))) continue;
      const byType = memoized(groups, symbolsIn(op.attributes).length > 0 ? op : op.parent!, () => new Map());
      memoized(byType, textOf(op, deviceMarks.deviceType), () => []).push(op);
    }
    for (const [type, members] of [...groups.values()].flatMap((byType) => [...byType])) {
      gather(members, { [deviceMarks.deviceType]: type, allow_soft_placement: true }, scheduler, b);
    }
  },
};

function mustCompile(op: Operation): boolean {
  const isMarked = op.attributes[deviceMarks.mustCompile] === true || textOf(op, deviceMarks.deviceType);
  const isPlain = op.record.dialect !== device.dialect.name && op.parent?.owner !== undefined;
  return Boolean(isMarked) && isPlain && clusterNameOf(op) === undefined;
}

function isCompiled(op: Operation): boolean {
  return op.record === device.Cluster || op.record === device.ClusterFunc || mustCompile(op);
}

/** The functions that compiled ops reach. They are compiled along with those, and so hold no clusters. */
function functionsInClusters(module: Module): Set<Operation> {
  const symbols = module.symbols();
  const reached = new Set(module.body.walk().filter(isCompiled));
  // The set grows as it is walked.
  for (const root of reached) {
    for (const name of withNested(root).flatMap((op) => symbolsIn(op.attributes))) {
      if (symbols.has(name)) reached.add(symbols.get(name)!);
    }
  }
  return reached;
}

/** A cluster lies in one block. If its ops lie in several islands, the graph must become straight-line code first. */
function spansIslands(module: Module): boolean {
  const homes = new Map<Block | undefined, Map<string, Operation>>();
  return module.body.walk().some((island) => {
    if (island.record !== executor.Island) return false;
    const inGraph = memoized(homes, island.parent, () => new Map<string, Operation>());
    return withNested(island).some((op) => {
      const name = clusterNameOf(op);
      return name !== undefined && memoized(inGraph, name, () => island) !== island;
    });
  });
}

/** Each metadata op of a block, with its members. A raised loop or branch has marks only on the ops inside it. */
function computationsIn(block: Block): [metadata: Operation, members: Operation[]][] {
  const computations = new Map<string | undefined, [Operation, Operation[]]>();
  const ops = block.operations();
  for (const op of ops) {
    const name = op.record === tf.TPUReplicateMetadata ? clusterNameOf(op) : undefined;
    if (name === undefined) continue;
    if (computations.has(name)) refuse(op, `another op describes the computation ${quote(name)} too`);
    computations.set(name, [op, []]);
  }
  for (const op of ops) {
    if (op.record === tf.TPUReplicateMetadata || op.record.dialect === device.dialect.name) continue;
    const names = withNested(op).map(clusterNameOf);
    computations.get(names.find((name) => computations.has(name)))?.[1].push(op);
  }
  return [...computations.values()];
}

function formReplicated(metadata: Operation, members: Operation[], scheduler: Scheduler, b: Rewriter): void {
  const name = clusterNameOf(metadata)!;
  const replicas = tf.TPUReplicateMetadata.view(metadata).num_replicas;
  const attributes = {
    ...Object.fromEntries(metadata.record.writeAttributes(metadata.attributes)),
    num_replicas: undefined,
    [deviceMarks.legacyCluster]: undefined,
    [deviceMarks.cluster]: name,
    [deviceMarks.deviceType]: "TPU",
  };
  // Members that only an unused computation needed went with it.
  const left = members.filter((op) => op.parent !== undefined);
  const clusters = left.length > 0 ? gather(left, attributes, scheduler, b) : [];
  if (clusters.length > 1 && replicas > 1) {
    const hint = "Mark that op for the computation, with outside compilation if it must run on the host.";
    refuse(metadata, `an op outside ${quote(name)} must run after some of its ops and before others`, hint);
  }
  for (const cluster of clusters) replicate(cluster, replicas, b);
  b.erase(metadata);
}

/** One cluster, unless other ops must run in the midst of the members. Those around it keep their order. */
function gather(
  members: readonly Operation[],
  attributes: Attributes,
  scheduler: Scheduler,
  b: Rewriter,
): Operation[] {
  const marked = new Set(members);
  const span = spanOf(marked);
  const following = span.at(-1)!.next!;
  const stages = scheduler.stagesOf(span, (op) => marked.has(op));
  for (const op of members.flatMap(withNested)) b.annotate(op, marksOfMember(op));
  b.moveBefore(following);
  const clusters: Operation[] = [];
  for (const { isOnDevice, ops } of stages) {
    if (isOnDevice) clusters.push(enclose(ops, device.Cluster, attributes, b));
    else for (const op of ops) b.move(op);
  }
  return clusters;
}

/** The cluster now says what these did. A logical core is more than it says, so that device stays. */
function marksOfMember(op: Operation): Attributes {
  const { legacyCluster, cluster, deviceType, mustCompile: compile } = deviceMarks;
  const names: string[] = [legacyCluster, cluster, deviceType, compile];
  const keepsDevice = op.record === device.Launch || textOf(op, "device")?.includes("TPU_REPLICATED_CORE");
  return Object.fromEntries((keepsDevice ? names : [...names, "device"]).map((name) => [name, undefined]));
}

/** The ops from the first member to the last. It searches outwards, so as not to walk the block for each cluster. */
function spanOf(members: ReadonlySet<Operation>): Operation[] {
  let [first] = members;
  let last = first;
  let [earlier, later] = [first.previous, first.next];
  for (let found = 1; found < members.size; [earlier, later] = [earlier?.previous, later?.next]) {
    if (earlier && members.has(earlier)) [first, found] = [earlier, found + 1];
    if (later && members.has(later)) [last, found] = [later, found + 1];
  }
  const span = [first];
  while (span.at(-1) !== last) span.push(span.at(-1)!.next!);
  return span;
}
