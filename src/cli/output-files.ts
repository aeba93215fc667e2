/** Writing files so that a failure or an interrupt damages nothing. */

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileSink } from "../node/index.ts";
import { UsageError } from "../support/errors.ts";
import type { ByteSink, ModelSource } from "../support/io.ts";
import { lazy } from "../support/lists.ts";
import { quote } from "../support/text.ts";

/** Refuses to go on if the output is one of the source's own files. `role` says what the source is. */
export function sparing(source: ModelSource, output: string, role = "the model"): ModelSource {
  const identify = (path: string): string | undefined => {
    const stats = existsSync(path) ? statSync(path) : undefined;
    return stats && `${stats.dev} ${stats.ino}`;
  };
  const target = identify(output);
  const open: ModelSource["open"] = (path) => {
    if (target !== undefined && identify(join(source.name, path)) === target) {
      throw new UsageError(`the output ${quote(output)} is part of ${role}`, {
        hint: "Choose another name for it.",
      });
    }
    return source.open(path);
  };
  return { ...source, open };
}

/** With their numbers, which POSIX fixes, so that no run has to load `node:os` for them. */
const interrupts = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

/**
 * Removes the partial file on an interrupt. Handlers are set only once there is such a file: they run on the event
 * loop, so during the passes they would hold an interrupt back.
 */
export function interruptible(sink: ByteSink): ByteSink {
  const listen = lazy(() =>
    Object.entries(interrupts).map(([signal, number]) =>
      process.once(signal, () => {
        void sink.abort?.();
        process.exit(128 + number);
      }),
    ),
  );
  return {
    ...sink,
    write(chunk) {
      listen();
      return sink.write(chunk);
    },
  };
}

export async function writeFile(path: string, bytes: Uint8Array): Promise<void> {
  const sink = interruptible(fileSink(path));
  try {
    await sink.write(bytes);
    await sink.close?.();
  } catch (error) {
    await sink.abort?.();
    throw error;
  }
}
