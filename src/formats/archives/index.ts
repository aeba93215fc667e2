import type { ByteSource, ModelSource } from "../../support/io.ts";
import { folderOf } from "./entries.ts";
import { gunzip } from "./gzip.ts";
import { tarEntries } from "./tar.ts";
import { zipEntries } from "./zip.ts";

/** An archive as a folder. A gzip holds one file, which keeps the archive's name. */
export async function openArchive(
  kind: "zip" | "gzip" | "tar",
  file: ByteSource,
  name: string,
): Promise<ModelSource> {
  if (kind !== "gzip") return folderOf(name, kind === "zip" ? zipEntries(file, name) : tarEntries(file));
  const contents = await gunzip(file);
  return {
    name: "",
    entry: name,
    list: () => [name],
    open: (path) => (path === name ? contents : undefined),
  };
}
