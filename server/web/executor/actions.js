// What the user does to one executor, each with its outcome and its curl line.
/** @import { Call } from "../shared/client.js" */
/** @import { Session } from "./session.js" */
/** @import { CommandReply, ViewContext } from "../shared/types.js" */
/** @import { Message } from "../shared/wording.js" */
import { curlLine, request } from "../shared/client.js";
import { freshId } from "../shared/examples.js";
import { Problem, asProblem } from "../shared/problem.js";
import { copyHistory } from "./branch.js";
import { OP_LABELS, describeReply } from "./outcome.js";

/** A click that has waited longer than this for the commands before it would come as a surprise. */
const STALE_MILLIS = 4000;

export class Actions {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #pending = 0;
  /** @type {(message: Message) => string} set by the panel that has the forms */
  inFormWords = ({ detail }) => detail;
  /** @type {Problem | null} why the last command that was sent got no answer */
  #lost = null;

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
    const clickedAt = performance.now();
    if (!this.busy) this.#lost = null;
    const done = this.#last.then(() => {
      const isStale = this.#lost || performance.now() - clickedAt > STALE_MILLIS;
      return isStale ? this.#drop(op, call) : this.#send(op, call);
    });
    this.#pending++;
    this.#last = done.catch(() => {}).then(() => this.#pending--);
    return done;
  }

  /** @param {{steps?: number, until?: string}} [body] */
  step(body) {
    return this.command("step", "POST", "/step", body);
  }

  /** @param {string} taskId */
  cancelTask(taskId) {
    return this.command("cancelTask", "DELETE", `/tasks/${taskId}`);
  }

  /**
   * @param {string} taskId
   * @param {boolean} failed
   */
  completeTask(taskId, failed) {
    const body = failed ? { failed } : undefined;
    return this.command("completeTask", "POST", `/tasks/${taskId}/complete`, body);
  }

  /** Copies the history up to the moment on show into a new executor, and goes there. */
  async branch() {
    const { id, path, cursor, present, moment } = this.session;
    const query = cursor ?? { atVersion: present?.version };
    const source = { path: `${path}/commands`, query };
    const step = cursor ? (cursor.atStep ?? moment?.state.step) : present?.step;
    const stem = `${id.replace(/-at-\d+-\w{5}$/, "")}-at-${step}`;
    const copyId = freshId(stem);
    /** @type {string[]} */
    const lines = [];
    const curl = () => lines.join(" && ") || curlLine(source);
    await copyHistory(source, copyId, freshId(stem), (line) => lines.push(line)).catch((error) =>
      this.#fail("Branch", curl(), error),
    );
    this.context.goTo(`#/executors/${copyId}`, { label: "Branch", outcome: copyId, curl: curl() });
  }

  async remove() {
    const call = { method: "DELETE", path: this.session.path };
    const curl = curlLine(call);
    await request(call).catch((error) => this.#fail("Delete", curl, error));
    this.context.goTo("#/", { label: "Delete", outcome: this.session.id, curl });
  }

  /**
   * @param {string} op
   * @param {Call} call
   */
  async #send(op, call) {
    // A step applies to the pool that the user saw, or not at all.
    const headers = op === "step" ? { "If-Match": this.session.etag } : undefined;
    const curl = curlLine(call);
    const label = OP_LABELS[op];
    const reply = await request({ ...call, headers }).catch((error) =>
      this.#fail(label, curl, error),
    );
    this.context.report({ label, curl, ...describeReply(op, reply.data) });
    await this.session.changed(reply);
    return reply.data;
  }

  /**
   * @param {string} op
   * @param {Call} call
   * @returns {Promise<never>}
   */
  #drop(op, call) {
    // The report of a command that may have run must stay, and it covers the clicks after it.
    if (this.#lost) throw new Problem({ code: "NOT_SENT", detail: "This was not sent." });
    const detail = "This was not sent, because the server took too long over the command before.";
    return this.#fail(OP_LABELS[op], curlLine(call), new Problem({ code: "NOT_SENT", detail }));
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
      await this.session.seek(null);
    }
    let outcome = problem.field ? this.inFormWords(problem) : problem.message;
    if (problem.code === "UNREACHABLE") {
      this.#lost = problem;
      this.session.lost(new Problem({ code: problem.code, detail: "The server did not answer." }));
      if (this.#pending > 1) outcome += " What you clicked after it was not sent.";
    }
    this.context.report({ label, outcome, curl, failed: true });
    throw problem;
  }
}

/**
 * For a button: the action has reported its own failure, so there is nothing left to handle.
 * @param {Promise<unknown>} action
 */
export const ignoreProblem = (action) => action.catch(asProblem);
