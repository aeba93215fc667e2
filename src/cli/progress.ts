import type { Progress } from "../pipeline/options.ts";

/** Work that is over sooner than this shows no progress at all. */
const quietMilliseconds = 400;

const barWidth = 20;

function bar(fraction: number): string {
  return `[${"#".repeat(Math.floor(barWidth * fraction)).padEnd(barWidth, "-")}]`;
}

/** One line on a terminal that is rewritten as work goes on. Anywhere else it writes nothing. */
export class ProgressLine {
  private readonly stream: Pick<NodeJS.WriteStream, "isTTY" | "write">;
  private readonly started = Date.now();
  private shown = "";

  constructor(stream: Pick<NodeJS.WriteStream, "isTTY" | "write">) {
    this.stream = stream;
  }

  show({ phase, fraction }: Progress): void {
    if (!this.stream.isTTY || Date.now() - this.started < quietMilliseconds) return;
    this.draw(fraction === undefined ? phase : `${phase} ${bar(fraction)} ${Math.floor(100 * fraction)}%`);
  }

  clear(): void {
    this.draw("");
  }

  private draw(line: string): void {
    if (line !== this.shown) this.stream.write(`\r${line}\x1b[K`);
    this.shown = line;
  }
}

/** Shows the progress of some work on standard error, until it ends. */
export function withProgress<T>(work: (onProgress: (update: Progress) => void) => Promise<T>): Promise<T> {
  const line = new ProgressLine(process.stderr);
  return work((update) => line.show(update)).finally(() => line.clear());
}
