// Bundles the command as two scripts, which V8 can cache whole, and the launcher that starts them.
import { build } from "esbuild";
import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const main = "src/cli/main.ts";

/** What converting a SavedModel imports on demand. With `main`, it makes the script `usual`, and all else is `rest`. */
const usualImports = ["src/cli/actions/convert.ts", "src/formats/tensorflow/saved-model.ts"];

/** Large, and seldom needed, so each is a file of its own that is read on demand. */
const parts = {
  viz: { source: "@viz-js/viz", filter: /^@viz-js\/viz$/ },
  jpeg: { source: "./src/formats/samples/jpeg.generated.ts", filter: /\/jpeg\.generated\.ts$/ },
  png: { source: "./src/formats/samples/png.generated.ts", filter: /\/png\.generated\.ts$/ },
};

const leaveOut = {
  name: "leave-out",
  setup({ onResolve, onLoad }) {
    for (const [name, { filter }] of Object.entries(parts)) {
      onResolve({ filter }, () => ({ path: `./command/${name}.cjs`, external: true }));
    }
    // Commander loads this for subcommands that are programs of their own, of which we have none.
    onResolve({ filter: /^node:child_process$/ }, ({ path }) => ({ path, namespace: "empty" }));
    onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

/** Gives esbuild's metafiles. */
export async function bundleCommand(shared) {
  const { chunks, metafile } = await splitIntoChunks(shared);
  const script = {
    ...shared,
    format: "cjs",
    outdir: "dist/command",
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  };
  const usual = usualChunks(chunks);
  const rest = chunks.filter((chunk) => !usual.includes(chunk));
  const scriptFiles = {
    usual: await joinChunks("usual", usual, eagerIndex(usual), script),
    rest: await joinChunks("rest", rest, lazyIndex(rest), script),
  };
  const others = await build({
    ...script,
    entryPoints: Object.entries(parts).map(([name, { source }]) => ({ in: source, out: name })),
  });
  await build({
    ...script,
    entryPoints: { cli: "src/cli/launch.ts" },
    outdir: "dist",
    define: { scriptFiles: JSON.stringify(scriptFiles) },
  });
  return [metafile, others.metafile];
}

/** ES modules that share no code, each of which is needed whole or not at all. */
async function splitIntoChunks(shared) {
  const { metafile, outputFiles } = await build({
    ...shared,
    entryPoints: [main],
    format: "esm",
    splitting: true,
    outdir: "chunks",
    write: false,
    plugins: [leaveOut],
  });
  const nameOf = (path) => `./${basename(path)}`;
  const chunks = Object.entries(metafile.outputs).map(([path, { entryPoint, imports, exports }]) => ({
    name: nameOf(path),
    entryPoint,
    needs: imports.filter(({ kind }) => kind === "import-statement").map((each) => nameOf(each.path)),
    exports,
    text: outputFiles.find((file) => nameOf(file.path) === nameOf(path)).text,
  }));
  return { chunks, metafile };
}

function usualChunks(chunks) {
  const usual = new Set(chunks.filter(({ entryPoint }) => [main, ...usualImports].includes(entryPoint)));
  for (const { needs } of usual) for (const chunk of chunks) if (needs.includes(chunk.name)) usual.add(chunk);
  return [...usual];
}

/** The chunks run at once, in one scope. Their exports are gathered only for a chunk that is asked for. */
function eagerIndex(chunks) {
  const imports = chunks.map(({ name }, index) => `import * as chunk${index} from "${name}";`);
  const entries = chunks.map(({ name, exports }, index) => {
    const values = exports.map((each) => `${each}: chunk${index}.${each}`);
    return `"${name}": () => ({ ${values.join()} })`;
  });
  return `${imports.join("\n")}\noffer({ ${entries.join()} });`;
}

/** A chunk runs when it is first asked for. */
function lazyIndex(chunks) {
  const entries = chunks.map(({ name }) => `"${name}": () => require("${name}")`);
  return `offer({ ${entries.join()} });`;
}

/** Writes a script as the launcher takes it, and gives its file's name. It gets all other chunks from `require`. */
async function joinChunks(scriptName, chunks, index, options) {
  const texts = new Map([...chunks.map(({ name, text }) => [name, text]), [scriptName, index]]);
  const fromMemory = {
    name: "from-memory",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./ }, ({ path, kind }) =>
        texts.has(path) && kind !== "dynamic-import"
          ? { path, namespace: "chunk" }
          : { path, external: true },
      );
      onLoad({ filter: /./ }, ({ path }) => ({ contents: texts.get(path) }));
    },
  };
  const { metafile } = await build({
    ...options,
    entryPoints: [scriptName],
    entryNames: "[name]-[hash]",
    minifyWhitespace: true,
    lineLimit: 200,
    banner: { js: "(function (offer, require, __filename) {" },
    footer: { js: "})" },
    plugins: [fromMemory],
  });
  const [path] = Object.keys(metafile.outputs);
  if (!isAscii(readFileSync(path))) throw new Error(`the launcher reads ${path} as ASCII, which it is not`);
  return basename(path);
}
