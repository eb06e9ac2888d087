// Reads an executor's past, which never changes, and remembers a bounded part of it.
/** @import { PoolEvent, Task } from "../shared/types.js" */
import { request } from "../shared/client.js";

const WINDOW = 10_000; // also the most that one page of events can hold

export class HistoryCache {
  /** @type {PoolEvent[]} consecutive */
  #events = [];
  /** @type {Map<string, Promise<Task>>} */
  #started = new Map();

  /**
   * @param {string} path the executor's
   * @param {AbortSignal} signal
   */
  constructor(path, signal) {
    this.path = path;
    this.signal = signal;
  }

  /**
   * The events past one seq and up to another. Only those that are not at hand are fetched.
   * @param {number} after
   * @param {number} lastSeq
   */
  async events(after, lastSeq) {
    const held = this.#events.filter(({ seq }) => seq > after && seq <= lastSeq);
    if (held.length === 0) return this.#fetch(after, lastSeq);
    const older = await this.#fetch(after, held[0].seq - 1);
    const newer = await this.#fetch(held[held.length - 1].seq, lastSeq);
    return older.concat(held, newer);
  }

  /**
   * The latest events up to this one, which become the ones at hand.
   * @param {number} lastSeq
   */
  async moveTo(lastSeq) {
    return (this.#events = await this.events(Math.max(0, lastSeq - WINDOW), lastSeq));
  }

  /**
   * The step at which a task got its thread.
   * @param {string} taskId
   */
  async startOf(taskId) {
    const event = this.#events.findLast((e) => e.type === "STARTED" && e.taskId === taskId);
    return event?.step ?? Number((await this.startedTask(taskId)).startedAt);
  }

  /**
   * The record of a task that has started. Only its start and its duration are sure to be current.
   * @param {string} taskId
   */
  startedTask(taskId) {
    if (this.#started.size > WINDOW) this.#started.clear();
    const task = this.#started.get(taskId) ?? this.#fetchTask(taskId);
    this.#started.set(taskId, task);
    return task;
  }

  /**
   * @param {number} after
   * @param {number} lastSeq
   * @returns {Promise<PoolEvent[]>}
   */
  async #fetch(after, lastSeq) {
    if (after === lastSeq) return [];
    const call = { path: `${this.path}/events`, query: { after, limit: lastSeq - after } };
    return (await request(call, this.signal)).data.events;
  }

  /**
   * @param {string} taskId
   * @returns {Promise<Task>}
   */
  async #fetchTask(taskId) {
    try {
      return (await request({ path: `${this.path}/tasks/${taskId}` }, this.signal)).data;
    } catch (error) {
      this.#started.delete(taskId);
      throw error;
    }
  }
}
