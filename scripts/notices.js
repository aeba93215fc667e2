// Gathers the licences of the third-party code that is bundled into dist/, which must ship with it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const read = (...path) => readFileSync(join(...path), "utf8").trim();
const leadingComment = (source) => /^(\/\*[^]*?\*\/|(\/\/.*\n)+)/.exec(source)[0].trim();

/** What a package's own licence files leave out, mostly about the C that its Wasm was compiled from. */
const additions = {
  "@jsquash/jpeg": () => ["This software is based in part on the work of the Independent JPEG Group."],
  "@litertjs/core": () => ["Copyright Google LLC. The licence's text is in litesmith's own LICENSE."],
  "@viz-js/viz": (folder) => {
    const sources = new Set(read(folder, "lib/provenance.json").match(/https:[^"]*\.tar\.gz/g));
    return [read("scripts/viz-notice.txt"), [...sources].join("\n")];
  },
  "hash-wasm": (folder) => [leadingComment(read(folder, "src/xxhash128.c"))],
};

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /^(licen[cs]e|notice)/i.test(basename(path)) && !path.includes("node_modules"))
    .sort();
  const texts = [...files.map((path) => read(folder, path)), ...(additions[name]?.(folder) ?? [])];
  if (texts.length === 0)
    throw new Error(`${name} has no licence file: add its notice to scripts/notices.js`);
  return [`${"=".repeat(80)}\n${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** `metafiles` are esbuild's, one for each build. */
export function noticesFor(...metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  // The kernels hold parts of their compiler's standard library.
  const folders = [...new Set([...bundled, "node_modules/assemblyscript"])].sort();
  const heading = "litesmith's files include the following software, under these terms.";
  return `${[heading, ...folders.map(noticeOf)].join("\n\n")}\n`;
}

export function writeNotices(...metafiles) {
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(...metafiles));
}
