// What the user does to one executor, each with its outcome and its curl line.
/** @import { Call } from "../shared/client.js" */
/** @import { Session } from "./session.js" */
/** @import { CommandReply, ViewContext } from "../shared/types.js" */
import { curlLine, request } from "../shared/client.js";
import { freshId } from "../shared/examples.js";
import { count } from "../shared/format.js";
import { asProblem } from "../shared/problem.js";
import { copyHistory } from "./branch.js";

const RESULTS_SHOWN = 4;

/**
 * @param {string} op
 * @param {CommandReply} reply
 */
function describe(op, { result, results, reason, stopReason, truncated }) {
  const all = results?.map((entry) => entry.result) ?? [result].flat();
  const unseen = all.length - RESULTS_SHOWN;
  const more = unseen > 0 ? ` and ${truncated ? "at least " : ""}${count(unseen)} more` : "";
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
   * @param {ViewContext} context
   */
  constructor(session, context) {
    this.session = session;
    this.context = context;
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
    /** @type {string[]} */
    const lines = [];
    const curl = () => lines.join(" && ") || curlLine(source);
    await copyHistory(source, `executors/${copyId}`, (line) => lines.push(line)).catch((error) =>
      this.#fail("branch", curl(), error),
    );
    this.context.goTo(`#/executors/${copyId}`, { label: "branch", outcome: copyId, curl: curl() });
  }

  async remove() {
    const call = { method: "DELETE", path: this.session.path };
    const curl = curlLine(call);
    await request(call).catch((error) => this.#fail("delete", curl, error));
    this.context.goTo("#/", { label: "delete", outcome: this.session.id, curl });
  }

  /**
   * @param {string} op
   * @param {Call} call
   */
  async #send(op, call) {
    // A step applies to the pool that the user saw, or not at all.
    const headers = op === "step" ? { "If-Match": this.session.etag } : undefined;
    const curl = curlLine(call);
    const reply = await request({ ...call, headers }).catch((error) => this.#fail(op, curl, error));
    this.context.report({ label: op, outcome: describe(op, reply.data), curl });
    await this.session.changed(reply);
    return reply.data;
  }

  /**
   * @param {string} label
   * @param {string} curl
   * @param {unknown} error
   * @returns {Promise<never>}
   */
  async #fail(label, curl, error) {
    const problem = asProblem(error);
    if (problem.code === "VERSION_MISMATCH") {
      problem.message = "Another client changed this executor first, so no step was run.";
      await this.session.seek(Infinity);
    }
    this.context.report({ label, outcome: problem.message, curl, failed: true });
    throw problem;
  }
}

/**
 * For a button: the action has reported its own failure, so there is nothing left to handle.
 * @param {Promise<unknown>} action
 */
export const ignoreProblem = (action) => action.catch(asProblem);
