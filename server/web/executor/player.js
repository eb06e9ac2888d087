// Moves through time. In the past, forward replays what happened; in the present, it steps the pool.
/** @import { Actions } from "./actions.js" */
import { asProblem } from "../shared/problem.js";
import { sleep } from "../shared/waiting.js";
import { ignoreProblem } from "./actions.js";

export class Player {
  stepsPerSecond = 2;
  onChange = () => {};
  /** @type {symbol | null} the play in progress */
  #run = null;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.session = actions.session;
  }

  get playing() {
    return this.#run !== null;
  }

  /** The step that is on show, or about to be. */
  get position() {
    const { cursor, moment, present } = this.session;
    return (cursor ? (cursor.atStep ?? moment?.state.step) : present?.step) ?? 0;
  }

  /** The last command that is on show, or about to be. */
  get version() {
    const { cursor, moment, present } = this.session;
    return (cursor ? (cursor.atVersion ?? moment?.state.version) : present?.version) ?? 0;
  }

  pause() {
    this.#run = null;
    this.onChange();
  }

  /** @param {number} step */
  goTo(step) {
    this.pause();
    return this.session.seek({ atStep: step });
  }

  back() {
    return this.position > 0 ? this.goTo(this.position - 1) : this.pause();
  }

  /** @param {-1 | 1} direction */
  async toCommand(direction) {
    const { session } = this;
    this.pause();
    if (session.cursor?.atStep !== undefined) await session.seek(session.cursor);
    const { position, version } = this;
    if (direction > 0 && session.cursor?.atStep !== undefined) {
      // In the middle of a jump of many steps, its own end comes before the next command.
      await session.seek({ atVersion: version });
      if (this.position > position) return;
    }
    await session.seek({ atVersion: Math.max(0, version + direction) });
  }

  forward() {
    if (this.session.cursor !== null) return this.goTo(this.position + 1);
    this.pause();
    return ignoreProblem(this.actions.step());
  }

  async toNextEvent() {
    const { session } = this;
    this.pause();
    if (session.cursor === null) return ignoreProblem(this.actions.step({ until: "EVENT" }));
    await session.seek(session.cursor); // the moment on show may be from before the last move
    const seq = session.moment?.state.lastSeq ?? 0;
    const events = await session.history.events(seq, seq + 1).catch(() => null);
    if (events) await this.goTo(events[0]?.step ?? Infinity);
  }

  /** A replay stops at the present, so that watching never changes the pool. */
  async toggle() {
    if (this.playing) return this.pause();
    const run = (this.#run = Symbol());
    const advance = this.session.cursor === null ? () => this.#step() : () => this.#replay();
    this.onChange();
    for (let began = performance.now(); ;) {
      await sleep(began + 1000 / this.stepsPerSecond - performance.now());
      began = performance.now();
      if (this.#run !== run) return;
      const unwatched = document.hidden || this.session.ended;
      if ((unwatched || !(await advance())) && this.#run === run) return this.pause();
    }
  }

  async #replay() {
    await this.session.seek({ atStep: this.position + 1 });
    return this.session.moment?.state.step === this.session.cursor?.atStep;
  }

  async #step() {
    if (!this.session.takesCommands) return false;
    try {
      // With `until`, the server says when no later step could change anything.
      const { stopReason } = await this.actions.step({ steps: 1, until: "EVENT" });
      return stopReason === "STEPS" || stopReason === "EVENT";
    } catch (error) {
      return asProblem(error).code === "VERSION_MISMATCH";
    }
  }
}
