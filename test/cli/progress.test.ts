import { expect, onTestFinished, test, vi } from "vitest";
import { ProgressLine } from "../../src/cli/progress.ts";

function writtenTo(isTTY: boolean) {
  const clock = vi.spyOn(Date, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const written: unknown[] = [];
  const line = new ProgressLine({ isTTY, write: (text: unknown) => written.push(text) > 0 });
  line.show({ phase: "reading" });
  clock.mockReturnValue(1000);
  line.show({ phase: "writing", fraction: 0.5 });
  line.show({ phase: "writing", fraction: 0.501 });
  line.clear();
  return written;
}

test("a terminal shows long work on one line, and is left clean", () => {
  expect(writtenTo(true)).toEqual(["\rwriting [##########----------] 50%\x1b[K", "\r\x1b[K"]);
});

test("a pipe gets nothing", () => {
  expect(writtenTo(false)).toEqual([]);
});
