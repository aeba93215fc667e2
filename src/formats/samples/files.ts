/** Finds the files of samples in a source, and tells their kinds apart. */

import { ConversionError, diagnosed } from "../../support/errors.ts";
import { type ByteSource, displayPath, type ModelSource } from "../../support/io.ts";
import { limits } from "../../support/limits.ts";
import { printable } from "../../support/text.ts";
import { piecesOf } from "../archives/entries.ts";
import { isLitter, rejectPointer } from "../foreign-files.ts";
import { hasMagic, headOf } from "../format.ts";
import { samplesOfArrays } from "./arrays.ts";
import type { IsOneSample } from "./index.ts";
import { npyMagic } from "./npy.ts";
import { type ImageOptions, origins, type Sample } from "./sample.ts";

const readable = "Samples are read from .npz, .npy, JPEG and PNG files, and from folders of those.";

export async function* readFiles(
  source: ModelSource,
  image: ImageOptions,
  isOneSample: IsOneSample,
): AsyncGenerator<Sample> {
  const paths = source.entry === undefined ? [...filesIn(source, "", 0)] : [source.entry];
  for (const [position, path] of paths.entries()) {
    const name = printable(displayPath(source, path));
    try {
      const file = source.open(path);
      if (!file) throw new ConversionError("the file was not found");
      for await (const sample of readFile(file, name, image, isOneSample)) {
        const origin = origins.get(sample)!;
        origin.done = (position + origin.done) / paths.length;
        yield sample;
      }
    } catch (error) {
      throw diagnosed(error, { file: name });
    }
  }
  if (paths.length === 0) {
    const file = printable(source.name) || undefined;
    throw new ConversionError("the folder holds no samples", { file, hint: readable });
  }
}

/** Files of other kinds, such as a list of labels, are passed over. */
function* filesIn(source: ModelSource, folder: string, depth: number): Generator<string> {
  if (depth > limits.sampleFolderDepth) {
    throw new ConversionError(`folders are nested over ${limits.sampleFolderDepth} deep`, {
      file: printable(source.name) || undefined,
      hint: "Look for a link to a folder that holds the link.",
    });
  }
  for (const name of source.list(folder.slice(0, -1)).toSorted()) {
    if (isLitter(name)) continue;
    if (name.endsWith("/")) yield* filesIn(source, folder + name, depth + 1);
    else if (/\.(np[yz]|jpe?g|png)$/i.test(name)) yield folder + name;
  }
}

/** The contents decide, as images in data sets often have the wrong extension. */
async function* readFile(
  file: ByteSource,
  name: string,
  image: ImageOptions,
  isOneSample: IsOneSample,
): AsyncGenerator<Sample> {
  const head = headOf(file);
  if (hasMagic(head, npyMagic)) {
    const array = { path: "arr_0.npy", size: file.size, pieces: () => piecesOf(file) };
    yield* samplesOfArrays([array], name, isOneSample);
  } else if (hasMagic(head, "PK")) {
    const { zipStreams } = await import("../archives/zip.ts");
    yield* samplesOfArrays(zipStreams(file), name, isOneSample);
  } else if (hasMagic(head, "\xff\xd8") || hasMagic(head, "\x89PNG")) {
    const { readPicture } = await import("./picture.ts");
    const sample = [await readPicture(file, image)];
    origins.set(sample, { file: name, done: 1 });
    yield sample;
  } else {
    rejectPointer(head, name);
    const problem = file.size === 0 ? "the file is empty" : "the file is damaged, or holds no samples";
    throw new ConversionError(problem, { hint: readable });
  }
}
