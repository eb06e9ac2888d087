// Reads an executor's past, which never changes, and remembers a bounded part of it.
/** @import { PoolEvent } from "./types.js" */
import { request } from "./client.js";

const WINDOW = 10_000;
const PAGE_SIZE = 1000;

export class Past {
  /** @type {PoolEvent[]} consecutive */
  #events = [];
  /** @type {Map<string, Promise<number>>} */
  #starts = new Map();

  /**
   * @param {string} path the executor's
   * @param {AbortSignal} signal
   */
  constructor(path, signal) {
    this.path = path;
    this.signal = signal;
  }

  /**
   * @param {number} after
   * @param {number} limit
   * @returns {Promise<PoolEvent[]>}
   */
  async page(after, limit) {
    const call = { path: `${this.path}/events`, query: { after, limit } };
    return (await request(call, this.signal)).data.events;
  }

  /**
   * The latest events up to this one. Only those that are not at hand are fetched.
   * @param {number} lastSeq
   */
  async eventsUpTo(lastSeq) {
    const after = Math.max(0, lastSeq - WINDOW);
    const surplus = after + 1 - (this.#events[0]?.seq ?? Infinity);
    const events = surplus < 0 ? [] : this.#events.slice(surplus);
    while (after + events.length < lastSeq) {
      const page = await this.page(after + events.length, PAGE_SIZE);
      if (page.length === 0) break; // the id has passed to a younger executor
      events.push(...page);
    }
    this.#events = events;
    return events.slice(0, lastSeq - after);
  }

  /**
   * The step at which a task got its thread.
   * @param {string} taskId
   */
  async startOf(taskId) {
    const event = this.#events.findLast((e) => e.type === "STARTED" && e.taskId === taskId);
    if (event) return event.step;
    if (this.#starts.size > WINDOW) this.#starts.clear();
    const start =
      this.#starts.get(taskId) ??
      request({ path: `${this.path}/tasks/${taskId}` }, this.signal).then(
        ({ data }) => /** @type {number} */ (data.startedAt),
      );
    this.#starts.set(taskId, start);
    return start;
  }
}
