/** Between constants and the plain objects that a thread can post. */

import { Constant } from "../tensor/constant.ts";
import type { RawTensor } from "./litert.ts";

export function constantFrom({ dtype, shape, bytes }: RawTensor): Constant {
  return Constant.view(dtype, shape, bytes);
}

/** The bytes are a copy, as posting a view would take all of its buffer along. */
export function rawFrom(constant: Constant): RawTensor {
  return { dtype: constant.dtype, shape: constant.shape, bytes: new Uint8Array(constant.bytes()) };
}
