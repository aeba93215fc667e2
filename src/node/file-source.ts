import {
  closeSync,
  constants,
  type Dirent,
  openSync,
  readdirSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { ConversionError } from "../support/errors.ts";
import type { ByteSource, ModelSource } from "../support/io.ts";
import { printable, quote } from "../support/text.ts";
import { errorCode, explained, fileError } from "./file-errors.ts";

/** One `read` call takes less than 2 GB. */
const longestRead = 1 << 30;

/** A model on disk: its folder, or its file. Nothing outside that folder is read, except through links in it. */
export function fileSource(path: string): ModelSource {
  const stats = reading(path, () => statSync(path));
  if (stats.isDirectory()) return folderSource(path, path);
  checkRegular(path, stats);
  const entry = basename(path);
  const folder = dirname(path);
  return { ...folderSource(folder, entry === path ? "" : folder), entry };
}

function folderSource(root: string, name: string): ModelSource {
  return {
    name,
    list(folder) {
      const path = inside(root, folder);
      if (!statIfPresent(path)?.isDirectory()) return [];
      const entries = reading(path, () => readdirSync(path, { withFileTypes: true }));
      return entries.map((entry) => (isFolder(path, entry) ? `${entry.name}/` : entry.name)).sort();
    },
    open(file) {
      const path = inside(root, file);
      const stats = statIfPresent(path);
      if (stats === undefined || stats.isDirectory()) return undefined;
      checkRegular(path, stats);
      return rangeReader(path, stats.size);
    },
  };
}

/** Paths come from the model's own files, so they are not trusted. */
function inside(root: string, path: string): string {
  if (isAbsolute(path) || path.includes("\0") || path.split(/[/\\]/).includes("..")) {
    throw new ConversionError(`the path ${quote(path)} does not stay inside the model's folder`, {
      file: printable(root),
      hint: "Keep all of a model's files in its folder, and name them relative to it.",
    });
  }
  // `join` would cancel a `..` in the root against a symbolic link ahead of it.
  return root === "." ? join(path) : `${root.replace(/\/$/, "")}/${path}`;
}

/** Each read opens the file anew, as a source has no moment at which to close it. */
function rangeReader(path: string, size: number): ByteSource {
  const read = (offset: number, target: Uint8Array): void => {
    // Should the file have become a pipe, opening it must not hang.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      for (let done = 0; done < target.length;) {
        const length = Math.min(target.length - done, longestRead);
        const count = readSync(descriptor, target, done, length, offset + done);
        if (count === 0) {
          throw fileError("read", path, "it shrank while it was read", "Wait until it is written in full.");
        }
        done += count;
      }
    } finally {
      closeSync(descriptor);
    }
  };
  return { size, read: (offset, target) => reading(path, () => read(offset, target)) };
}

function checkRegular(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  const kind = stats.isFIFO() ? "a pipe" : "a device or socket";
  throw fileError(
    "read",
    path,
    `it is ${kind}, and a model is read out of order`,
    "Save it to a file first.",
  );
}

function isFolder(parent: string, entry: Dirent): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  try {
    return statSync(`${parent}/${entry.name}`).isDirectory();
  } catch {
    // A broken link matters only to whoever opens it.
    return false;
  }
}

function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw explained(error, "read", path);
  }
}

function reading<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw explained(error, "read", path);
  }
}
