// One executor as the page knows it: its present, the moment on show, and the link to the server.
/** @import { Problem } from "../shared/problem.js" */
/** @import { CommandReply, PoolEvent, State, Summary } from "../shared/types.js" */
import { isReadOnly, watchAccess } from "../shared/access.js";
import { request, stream, untilRetry } from "../shared/client.js";
import { asProblem } from "../shared/problem.js";
import { sleep, untilVisible, whileVisible } from "../shared/waiting.js";
import { HistoryCache } from "./history-cache.js";

const QUEUE_LIMIT = 24;
const SETTLE_MILLIS = 100; // a busy client costs at most ten reads a second

/**
 * A past moment: the end of a step, or just after one command.
 * @typedef {{atStep?: number, atVersion?: number}} Cursor
 */

/**
 * @typedef {object} Moment
 * @property {State} state
 * @property {PoolEvent[]} events the latest ones that led to it, oldest first
 */

export class Session {
  /** @type {Summary | null} */
  present = null;
  /** @type {Moment | null} */
  moment = null;
  deleted = false;
  /** @type {string | null} the task whose story is on show */
  selected = null;

  #tag = { version: -1, etag: "" };
  #etagAtConnect = "";
  #reading = Promise.resolve();
  /** @type {Promise<void> | null} */
  #nextRead = null;
  #settling = false;
  /** @type {Record<"read" | "stream", Problem | null>} */
  #problems = { read: null, stream: null };
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {string} id
   * @param {Cursor | null} cursor the past moment to show, or null to keep up with the present
   * @param {AbortSignal} signal
   */
  constructor(id, cursor, signal) {
    this.id = id;
    this.path = `executors/${id}`;
    this.cursor = cursor;
    this.signal = signal;
    this.history = new HistoryCache(this.path, signal);
    watchAccess(() => this.#announce(), signal);
  }

  /** The tag of the newest version that the user has seen or made. */
  get etag() {
    return this.#tag.etag;
  }

  /** Why what is on show may be out of date. */
  get problem() {
    return this.#problems.read ?? this.#problems.stream;
  }

  /** Whether this page can change anything on the server. */
  get canWrite() {
    return !this.deleted && !isReadOnly() && this.problem?.code !== "UNREACHABLE";
  }

  /** Whether a command would act on what is on show. */
  get takesCommands() {
    return this.cursor === null && this.canWrite;
  }

  /** Whether the executor is gone, or the user has left. Its id may now be another's. */
  get ended() {
    return this.deleted || this.signal.aborted;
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

  async follow() {
    while (!this.ended) {
      await untilVisible();
      try {
        await whileVisible(this.signal, (signal) => this.#listen(signal));
      } catch (error) {
        await untilRetry(this.#fail("stream", error));
      }
    }
  }

  /** @param {Cursor | null} cursor null, or one that is not past, means the present */
  seek(cursor) {
    const { atStep = Infinity, atVersion = Infinity } = cursor ?? {};
    const { step = 0, version = 0 } = this.present ?? {};
    this.cursor = atStep < step || atVersion < version ? cursor : null;
    this.#announce();
    return this.#refresh();
  }

  /** @param {string | null} taskId */
  select(taskId) {
    this.selected = taskId;
    this.#announce();
  }

  /** @param {Problem} problem a command got no answer, so nothing on show can be trusted */
  lost(problem) {
    this.#readFailed(problem);
  }

  /** @param {{data: CommandReply, etag: string}} reply to a command from this page */
  changed({ data, etag }) {
    this.#noteTag(data.version, etag);
    return this.#refresh();
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    const { data: summary, etag } = await request({ path: this.path }, signal);
    // While no stream was open, the id may have passed to another executor.
    if (etag !== this.#etagAtConnect) this.history = new HistoryCache(this.path, this.signal);
    this.#etagAtConnect = etag;
    this.present = summary;
    this.#tag = { version: summary.version, etag };
    await this.seek(this.cursor);
    if (this.#problems.read) throw this.#problems.read;

    // Starting past every event leaves the summaries. HistoryCache fetches the few events that are shown.
    const call = { path: `${this.path}/events`, query: { after: Number.MAX_SAFE_INTEGER } };
    for await (const { name, data } of stream(call, signal)) {
      this.#problems.stream = null;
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
    if (this.ended) return;
    const live = this.cursor === null;
    const query = { queueLimit: QUEUE_LIMIT, ...this.cursor };
    const { data: state, etag } = await request({ path: `${this.path}/state`, query }, this.signal);
    const events = await this.history.moveTo(state.lastSeq);
    if (live) {
      this.#notePresent(state);
      this.#noteTag(state.version, etag);
    }
    this.moment = { state, events };
    this.#problems.read = null;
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
    const problem = this.#fail("read", error);
    untilRetry(problem).then(() => {
      if (this.#problems.read === problem) this.#refresh();
    });
  }

  /**
   * @param {"read" | "stream"} source
   * @param {unknown} error
   */
  #fail(source, error) {
    const problem = (this.#problems[source] = asProblem(error));
    this.deleted ||= problem.code === "NOT_FOUND";
    this.#announce();
    return problem;
  }

  #announce() {
    if (!this.signal.aborted) this.#listeners.forEach((listener) => listener());
  }
}
