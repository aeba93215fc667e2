// Bundles the command as one script, which V8 can cache whole, and the launcher that starts it.
import { build } from "esbuild";
import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { relative } from "node:path";

/** Large, and seldom needed, so each is a file of its own that is read on demand. */
const parts = {
  viz: { source: "@viz-js/viz", filter: /^@viz-js\/viz$/ },
  jpeg: { source: "./src/formats/samples/jpeg.generated.ts", filter: /\/jpeg\.generated\.ts$/ },
  png: { source: "./src/formats/samples/png.generated.ts", filter: /\/png\.generated\.ts$/ },
};

const leaveOutParts = {
  name: "leave-out-parts",
  setup({ onResolve }) {
    for (const [name, { filter }] of Object.entries(parts)) {
      onResolve({ filter }, () => ({ path: `./command/${name}.cjs`, external: true }));
    }
  },
};

/** Gives esbuild's metafiles. */
export async function bundleCommand(shared) {
  const script = {
    ...shared,
    format: "cjs",
    outdir: "dist/command",
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  };
  const main = await build({
    ...script,
    entryPoints: ["src/cli/main.ts"],
    entryNames: "[name]-[hash]",
    minifyWhitespace: true,
    lineLimit: 200,
    banner: { js: "(function (require, __filename) {" },
    footer: { js: "})" },
    plugins: [leaveOutParts],
  });
  const rest = await build({
    ...script,
    entryPoints: Object.entries(parts).map(([name, { source }]) => ({ in: source, out: name })),
  });
  const [bundle] = Object.keys(main.metafile.outputs);
  if (!isAscii(readFileSync(bundle)))
    throw new Error(`the launcher reads ${bundle} as ASCII, which it is not`);
  await build({
    ...script,
    entryPoints: { cli: "src/cli/launch.ts" },
    outdir: "dist",
    define: { bundleName: JSON.stringify(relative("dist", bundle).replaceAll("\\", "/")) },
  });
  return [main.metafile, rest.metafile];
}
