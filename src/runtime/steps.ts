/** What a lane does for one call. It keeps tensors in numbered registers, of which the first hold the call's inputs. */

import type { Probe } from "../math/statistics/measures.ts";
import type { RawTensor } from "./litert.ts";

/** What is to become of one output of a run. */
export interface Watch {
  /** The tensors that lie end to end in it. Those that have probes are float32. */
  readonly parts: readonly { readonly shape: readonly number[]; readonly probes: readonly Probe[] }[];
  /** Where it is kept, if it is needed later. */
  readonly register?: number;
}

/** LiteRT shows nothing of what happens in a loop, so a loop is run here, with a signature for each of its pieces. */
export type Step =
  | {
      readonly kind: "run";
      readonly signature: string;
      readonly inputs: readonly number[];
      readonly watches: readonly Watch[];
    }
  | { readonly kind: "set"; readonly register: number; readonly tensor: RawTensor }
  /** All at once, so two registers may swap. */
  | { readonly kind: "copy"; readonly from: readonly number[]; readonly to: readonly number[] }
  | { readonly kind: "observe"; readonly register: number; readonly probes: readonly Probe[] }
  /** The condition leaves its answer in the register `test`. */
  | {
      readonly kind: "loop";
      readonly condition: readonly Step[];
      readonly test: number;
      readonly body: readonly Step[];
    };

export interface Script {
  readonly steps: readonly Step[];
  /** The registers that go back to the caller. */
  readonly returned: readonly number[];
}
