/** Reads the attributes by which ops say where they are compiled. */

import * as device from "../../dialects/tf-device.ts";
import { deviceMarks } from "../../dialects/tf/tpu.ts";
import { describeOp } from "../../ir/analysis.ts";
import { isDictionary, isList } from "../../ir/attribute.ts";
import type { Module } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { ConversionError } from "../../support/errors.ts";

export function refuse(op: Operation, problem: string, hint = "Export the model again."): never {
  throw new ConversionError(problem, { node: describeOp(op), hint });
}

/** An attribute that is a string, unless it is empty. */
export function textOf(op: Operation, name: string): string | undefined {
  const value = op.attributes[name];
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The name of the replicated computation that the op is marked for. */
export function clusterNameOf(op: Operation): string | undefined {
  return textOf(op, deviceMarks.cluster) ?? textOf(op, deviceMarks.legacyCluster);
}

export function isMarkedOutside(op: Operation): boolean {
  return typeof op.attributes[deviceMarks.outside] === "string";
}

/** A replicated graph comes from `tpu.rewrite`, `tpu.replicate` or `TPUStrategy`, even with one replica. */
export function isReplicated(module: Module): boolean {
  return module.body.walk().some((op) => clusterNameOf(op) !== undefined);
}

export function isCluster(op: Operation): boolean {
  return op.record === device.Cluster;
}

export function clustersIn(module: Module): Operation[] {
  return module.body.walk().filter(isCluster);
}

/** The full names of the devices that a module says it has. */
export function devicesOf(module: Module): string[] {
  const devices = module.attributes["tf.devices"];
  const names = isDictionary(devices) ? [...devices.keys()] : isList(devices) ? devices : [];
  return names.filter((name) => typeof name === "string");
}

/** `TPU` for `/job:worker/device:TPU:0`. */
export function deviceType(name: string): string | undefined {
  return /\/(?:device:)?([A-Z_]+|cpu|gpu)(?::(?:\d+|\*))?(?:\/|$)/.exec(name)?.[1].toUpperCase();
}
