/** Adds up the time spent in each phase, from the start of the process. */
export class PhaseTimer {
  private readonly milliseconds = new Map<string, number>();
  private phase = "starting";
  private since = 0;

  enter(phase: string): void {
    const now = 1000 * process.uptime();
    this.milliseconds.set(this.phase, (this.milliseconds.get(this.phase) ?? 0) + now - this.since);
    [this.phase, this.since] = [phase, now];
  }

  /** Ends the last phase, and gives a line for each. */
  finish(): string {
    this.enter("");
    return Array.from(
      this.milliseconds,
      ([phase, time]) => `${time.toFixed(1).padStart(8)} ms  ${phase}`,
    ).join("\n");
  }
}
