// Everything that the dashboard changes on the server, each with its outcome and its curl line.
/** @import { Call } from "./client.js" */
/** @import { Session } from "./session.js" */
/** @import { CommandReply } from "./types.js" */
import { curlLine, request } from "./client.js";
import { freshId } from "./examples.js";
import { count } from "./format.js";
import { asProblem } from "./problem.js";

/** @typedef {{label: string, outcome: string, curl: string, failed?: boolean}} Report */

const RESULTS_SHOWN = 4;

/** @type {Report | null} how the executor that is about to be shown came to be */
let origin = null;

/** @type {(id: string, label: string, curl: string, query?: string) => void} */
function open(id, label, curl, query = "") {
  origin = { label, outcome: id, curl };
  location.hash = `#/executors/${id}${query}`;
}

/**
 * Creates an executor and goes to its page.
 * @param {string} id if it is empty, the server picks one
 * @param {object} body
 * @param {string} [query] for the page's address
 */
export async function create(id, body, query) {
  const call = { method: id ? "PUT" : "POST", path: id ? `executors/${id}` : "executors", body };
  open((await request(call)).data.id, "create", curlLine(call), query);
}

/**
 * @param {string} op
 * @param {CommandReply} reply
 */
function describe(op, { result, results, reason, stopReason }) {
  const all = results?.map((entry) => entry.result) ?? [result].flat();
  const more = all.length > RESULTS_SHOWN ? ` and ${count(all.length - RESULTS_SHOWN)} more` : "";
  const why = reason ?? (stopReason === "STALLED" ? "nothing is left to happen" : "");
  const none = op === "step" ? "no events" : "no tasks were queued";
  return (all.slice(0, RESULTS_SHOWN).join(", ") || none) + more + (why && ` (${why})`);
}

export class Actions {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #pending = 0;

  /**
   * @param {Session} session
   * @param {(report: Report) => void} report
   */
  constructor(session, report) {
    this.session = session;
    this.report = report;
    if (origin?.outcome === session.id) report(origin);
    origin = null;
  }

  get busy() {
    return this.#pending > 0;
  }

  /**
   * Runs a command after those before it. A failure is reported, and then thrown.
   * @param {string} op
   * @param {string} method
   * @param {string} route under the executor's path
   * @param {object} [body]
   * @returns {Promise<CommandReply>}
   */
  command(op, method, route, body) {
    const call = { method, path: this.session.path + route, body };
    const done = this.#last.then(() => this.#send(op, call));
    this.#pending++;
    this.#last = done.catch(() => {}).then(() => this.#pending--);
    return done;
  }

  /** @param {{steps?: number, until?: string}} [body] */
  step(body) {
    return this.command("step", "POST", "/step", body);
  }

  /** Copies the history up to the moment on show into a new executor, and goes there. */
  async branch() {
    const { id, path, cursor, present } = this.session;
    const query = cursor === null ? { atVersion: present?.version } : { atStep: cursor };
    const source = { path: `${path}/commands`, query };
    const copyId = freshId(`${id.replace(/-at-\d+-\w{5}$/, "")}-at-${cursor ?? present?.step}`);
    const target = { method: "PUT", path: `executors/${copyId}` };
    const curl = `${curlLine(source)} | ${curlLine(target)} -d @-`;
    await this.#reporting("branch", curl, () => copyHistory(source, target));
    if (!this.session.signal.aborted) open(copyId, "branch", curl);
  }

  async remove() {
    const call = { method: "DELETE", path: this.session.path };
    await this.#reporting("delete", curlLine(call), () => request(call));
    location.hash = "#/";
  }

  /**
   * @param {string} op
   * @param {Call} call
   */
  async #send(op, call) {
    // A step applies to the pool that the user saw, or not at all.
    const headers = op === "step" ? { "If-Match": this.session.etag } : undefined;
    const curl = curlLine(call);
    const reply = await this.#reporting(op, curl, () => request({ ...call, headers }));
    this.report({ label: op, outcome: describe(op, reply.data), curl });
    await this.session.changed(reply);
    return reply.data;
  }

  /**
   * @template Result
   * @param {string} label
   * @param {string} curl
   * @param {() => Promise<Result>} job
   */
  async #reporting(label, curl, job) {
    try {
      return await job();
    } catch (error) {
      const problem = asProblem(error);
      if (problem.code === "VERSION_MISMATCH") {
        problem.message = "Another client changed this executor first, so no step was run.";
        await this.session.seek(Infinity);
      }
      this.report({ label, outcome: problem.message, curl, failed: true });
      throw problem;
    }
  }
}

/**
 * A long history comes in pages: the first creates the copy, and the others are batches.
 * @param {Call} source
 * @param {Call} target
 */
async function copyHistory(source, target) {
  const { next, ...body } = (await request(source)).data;
  await request({ ...target, body });
  try {
    for (let after = next; after;) {
      const { data } = await request({ ...source, query: { ...source.query, after } });
      const batch = { commands: data.commands };
      await request({ method: "POST", path: `${target.path}/commands`, body: batch });
      after = data.next;
    }
  } catch (error) {
    await request({ method: "DELETE", path: target.path }); // half a history would mislead
    throw error;
  }
}

/**
 * For a button: the action has reported its own failure, so there is nothing left to handle.
 * @param {Promise<unknown>} action
 */
export const reported = (action) => action.catch(asProblem);
