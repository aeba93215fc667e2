import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { errorCode, explained } from "../node/file-errors.ts";
import { ConversionError, UsageError } from "../support/errors.ts";
import { printable } from "../support/text.ts";
import { addCalibrateCommand } from "./commands/calibrate.ts";
import { addConvertCommand } from "./commands/convert.ts";
import { addInspectCommand } from "./commands/inspect.ts";
import { addOptCommand } from "./commands/opt.ts";
import { addRunCommand } from "./commands/run.ts";
import { addTfliteConvertCommand } from "./commands/tflite-convert.ts";
import { addUiCommand } from "./commands/ui.ts";
import { addVerifyCommand } from "./commands/verify.ts";

const program = new Command("litesmith")
  .description("Compiles TensorFlow models to .tflite, with no Python and no TensorFlow.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();
addConvertCommand(program);
addCalibrateCommand(program);
addInspectCommand(program);
addRunCommand(program);
addVerifyCommand(program);
addUiCommand(program);
addOptCommand(program);
addTfliteConvertCommand(program);

/** Says what went wrong, and returns the exit code. */
function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof ConversionError) {
    console.error(`error: ${error.message}`);
    return error instanceof UsageError ? 2 : 1;
  }
  if (process.env.LITESMITH_DEBUG) throw error;
  console.error(`internal error: ${printable(String(error))}`);
  console.error("This is a fault in litesmith. Please report it, with what LITESMITH_DEBUG=1 prints.");
  return 1;
}

// A reader such as `head` may close the pipe once it has seen enough, which is no failure.
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") process.exit(explain(explained(error, "write", "standard output")));
});
// Left to itself, Node would first take its heap apart.
process.once("beforeExit", () => process.exit());
program.parseAsync().catch((error: unknown) => (process.exitCode = explain(error)));
