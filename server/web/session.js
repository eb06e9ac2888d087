// One executor as the page knows it: its present, the moment on show, and the link to the server.
/** @import { Problem } from "./problem.js" */
/** @import { CommandReply, PoolEvent, State, Summary } from "./types.js" */
import { request, stream } from "./client.js";
import { Past } from "./past.js";
import { asProblem } from "./problem.js";
import { sleep, untilVisible, whileVisible } from "./waiting.js";

const QUEUE_LIMIT = 24;
const RECONNECT_MILLIS = 1500;
const SETTLE_MILLIS = 100; // a busy client costs at most ten reads a second

/**
 * @typedef {object} Moment
 * @property {State} state
 * @property {PoolEvent[]} events the latest ones that led to it, oldest first
 * @property {boolean} past
 */

export class Session {
  /** @type {Summary | null} */
  present = null;
  /** @type {Moment | null} */
  moment = null;
  /** @type {Problem | null} why what is on show may be out of date */
  problem = null;
  deleted = false;

  #tag = { version: -1, etag: "" };
  #reading = Promise.resolve();
  /** @type {Promise<void> | null} */
  #nextRead = null;
  #settling = false;
  #retry = 0;
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {string} id
   * @param {number | null} cursor the past step to show, or null to keep up with the present
   * @param {AbortSignal} signal
   */
  constructor(id, cursor, signal) {
    this.id = id;
    this.path = `executors/${id}`;
    this.cursor = cursor;
    this.signal = signal;
    this.past = new Past(this.path, signal);
  }

  /** The tag of the newest version that the user has seen or made. */
  get etag() {
    return this.#tag.etag;
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {(moment: Moment) => void} listener */
  onMoment(listener) {
    /** @type {Moment | null} */
    let seen = null;
    this.onChange(() => {
      if (this.moment && this.moment !== seen) listener((seen = this.moment));
    });
  }

  /** Follows the executor until it is gone, the user leaves, or the user declines to sign in. */
  async follow() {
    while (!this.deleted) {
      await untilVisible();
      try {
        await whileVisible(this.signal, (signal) => this.#listen(signal));
      } catch (error) {
        this.#fail(error);
        if (this.#hopeless) return;
        await sleep(RECONNECT_MILLIS);
      }
    }
  }

  /** @param {number} step one that is not past means the present */
  seek(step) {
    this.cursor = step < (this.present?.step ?? 0) ? Math.max(0, step) : null;
    this.#announce();
    return this.#refresh();
  }

  /** @param {{data: CommandReply, etag: string}} reply to a command from this page */
  changed({ data, etag }) {
    this.#noteTag(data.version, etag);
    return this.#refresh();
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    // While no stream was open, the id may have passed to another executor: trust nothing cached.
    const { data: summary, etag } = await request({ path: this.path }, signal);
    this.present = summary;
    this.past = new Past(this.path, this.signal);
    this.#tag = { version: summary.version, etag };
    await this.seek(this.cursor ?? Infinity);
    if (this.problem) throw this.problem;

    const call = { path: `${this.path}/events`, query: { after: summary.lastSeq } };
    for await (const { name, data } of stream(call, signal)) {
      if (name === "version") this.#notePresent(data);
      this.deleted ||= name === "deleted";
      this.#announce();
      if (this.deleted) return;
      this.#catchUp();
    }
  }

  async #catchUp() {
    if (this.#settling) return;
    this.#settling = true;
    await sleep(SETTLE_MILLIS);
    this.#settling = false;
    const behind = this.moment?.state.version !== this.present?.version;
    if (this.cursor === null && behind) this.#refresh();
  }

  /** Reads one moment at a time; all who ask meanwhile share the next read. */
  #refresh() {
    return (this.#nextRead ??= this.#reading.then(() => {
      this.#nextRead = null;
      return (this.#reading = this.#read().catch((error) => this.#readFailed(error)));
    }));
  }

  async #read() {
    const past = this.cursor !== null;
    const query = { queueLimit: QUEUE_LIMIT, atStep: this.cursor ?? undefined };
    const { data: state, etag } = await request({ path: `${this.path}/state`, query }, this.signal);
    const events = await this.past.eventsUpTo(state.lastSeq);
    if (!past) {
      this.#notePresent(state);
      this.#noteTag(state.version, etag);
    }
    this.moment = { state, events, past };
    this.problem = null;
    this.#announce();
  }

  /** @param {Summary} summary */
  #notePresent(summary) {
    if (summary.version >= (this.present?.version ?? 0)) this.present = summary;
  }

  /**
   * @param {number} version
   * @param {string} etag
   */
  #noteTag(version, etag) {
    if (version >= this.#tag.version) this.#tag = { version, etag };
  }

  /**
   * A stream may stay open while a read fails, and then nothing else would try again.
   * @param {unknown} error
   */
  #readFailed(error) {
    this.#fail(error);
    clearTimeout(this.#retry);
    if (this.#hopeless) return;
    this.#retry = setTimeout(() => this.problem && this.#refresh(), RECONNECT_MILLIS);
  }

  get #hopeless() {
    return this.deleted || this.signal.aborted || this.problem?.code === "UNAUTHORIZED";
  }

  /** @param {unknown} error */
  #fail(error) {
    const problem = asProblem(error);
    if (problem.code === "NOT_FOUND") this.deleted = true;
    else this.problem = problem;
    this.#announce();
  }

  #announce() {
    if (!this.signal.aborted) this.#listeners.forEach((listener) => listener());
  }
}
