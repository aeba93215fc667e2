import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commandPath, withModel } from "../support/command.ts";
import { floats } from "../support/samples.ts";

/** A copy of the built package with no code cache, as other tests are using the one in `dist/`. */
async function setUp() {
  const { path, model, output } = await withModel();
  const root = join(dirname(commandPath), "..");
  cpSync(join(root, "dist"), path("dist"), {
    recursive: true,
    filter: (name) => !/\.cache|types/.test(name),
  });
  cpSync(join(root, "package.json"), path("package.json"));
  symlinkSync(join(root, "node_modules"), path("node_modules"), "junction");
  function convert(...flags: string[]) {
    const words = [path("dist/cli.cjs"), "convert", model, "-o", output, ...flags];
    expect(spawnSync(process.execPath, words, { encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
    return readFileSync(output);
  }
  const files = (pattern: RegExp) =>
    readdirSync(path("dist/command"))
      .filter((name) => pattern.test(name))
      .map((name) => path(`dist/command/${name}`));
  return { path, convert, files, caches: () => files(/\.cache/) };
}

test("the first conversion leaves a code cache, which later ones take as it is", async () => {
  const { path, convert, caches } = await setUp();
  const bytes = convert();
  const [cache] = caches();
  const { ino } = statSync(cache);
  writeFileSync(path("samples.npy"), floats([2, 3], [1, 2, 3, 4, 5, 6]));
  convert("--quantize", "int8", "--calibration", path("samples.npy"));
  expect(convert()).toEqual(bytes);
  expect(caches().map((each) => statSync(each).ino)).toEqual([ino]);
});

test("a cache that is cut short is replaced", async () => {
  const { convert, caches } = await setUp();
  const bytes = convert();
  const [cache] = caches();
  writeFileSync(cache, readFileSync(cache).subarray(0, 1000));
  expect(convert()).toEqual(bytes);
  expect(statSync(cache).size).toBeGreaterThan(1000);
});

test("a SavedModel converts without the second script", async () => {
  const { convert, files } = await setUp();
  const bytes = convert();
  const [rest] = files(/^rest-/);
  rmSync(rest);
  expect(convert()).toEqual(bytes);
});

test("the second script gets a cache of its own when it is first needed", async () => {
  const { convert, files } = await setUp();
  convert();
  expect(files(/^rest-.*\.cache/)).toEqual([]);
  const bytes = convert("--quantize", "dynamic");
  const [cache] = files(/^rest-.*\.cache/);
  const { ino } = statSync(cache);
  expect(convert("--quantize", "dynamic")).toEqual(bytes);
  expect(files(/^rest-.*\.cache/).map((each) => statSync(each).ino)).toEqual([ino]);
});
