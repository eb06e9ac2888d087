// The threads with their tasks, and the queue. Both show a bounded part of a large pool.
/** @import { Actions } from "./actions.js" */
/** @import { Session } from "./session.js" */
/** @import { State, Thread } from "../shared/types.js" */
import { fill, h, keyedList } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { card, hint, iconButton, pager } from "../shared/widgets.js";
import { ignoreProblem } from "./actions.js";
import { endButtons, taskLink, taskLinks } from "./tasks-panel.js";

const THREADS_SHOWN = 16;

/**
 * A button that removes what it stands beside, so that its neighbour moves under the pointer.
 * @param {string} label
 * @param {() => Promise<unknown>} command
 */
function removeButton(label, command) {
  const node = iconButton("close", label, () => ignoreProblem(command()));
  node.toggleAttribute("data-once");
  node.classList.add("changes");
  return node;
}

/**
 * How much of its work a running task has done. An interrupt leaves it one step, however much
 * work is left, so then only its record can tell.
 * @param {Session} session
 * @param {State} state
 * @param {string} taskId
 * @param {number} remainingSteps
 */
async function progressOf({ history }, { step, runState }, taskId, remainingSteps) {
  const done = step - (await history.startOf(taskId));
  const mayBeInterrupted = runState === "STOP" && remainingSteps === 1;
  const evenly = { fraction: done / (done + remainingSteps), interrupted: false };
  if (!mayBeInterrupted) return evenly;
  const { durationSteps, waitsFor } = await history.startedTask(taskId);
  // The record of an open or a waiting task does not say how much work was done.
  if (durationSteps === null || waitsFor) return { fraction: 0, interrupted: false };
  return { fraction: done / durationSteps, interrupted: done + remainingSteps < durationSteps };
}

/** @param {Thread} thread */
function timeLeft({ taskId, remainingSteps, idleSteps = 0, waitingFor }) {
  if (!taskId) return `for ${plural(idleSteps, "step")}`;
  if (remainingSteps) return `${count(remainingSteps)} left`;
  return waitingFor ? "waiting" : "open";
}

/**
 * What a task with no set end waits for: other tasks, or the user.
 * @param {Actions} actions
 * @param {Thread} thread
 */
function hindrance(actions, { taskId = "", open, waitingFor }) {
  if (waitingFor) return ["waits for ", ...taskLinks(actions.session, waitingFor)];
  return open ? endButtons(actions, taskId) : [];
}

/**
 * @param {Actions} actions
 * @param {Thread} thread
 */
function threadTile(actions, { threadName }) {
  const { session } = actions;
  const stop = removeButton(`Shut down thread ${threadName}`, () =>
    actions.command("shutdownThread", "DELETE", `/threads/${threadName}`),
  );
  const status = h("span", { class: "thread-state" });
  const progress = h("progress", { value: 0, "aria-label": `Progress on ${threadName}` });
  const work = h("p");
  const left = h("span");
  /** @type {string | undefined | null} */
  let shownTask = null;
  const name = h("b", { title: threadName }, threadName);
  const held = h("div", { class: "held" });
  let shownHold = "";
  const node = h("li", {}, h("p", {}, name, status, stop), progress, work, held);

  /** @param {Thread} thread */
  async function update(thread) {
    const { state, taskId, remainingSteps } = thread;
    const { moment } = session;
    if (!moment) return;
    node.className = `thread ${state}`;
    status.textContent = state.toLowerCase();
    stop.hidden = moment.state.config.model !== "MANUAL";
    if (taskId !== shownTask) fill(work, taskId && taskLink(session, taskId), left);
    shownTask = taskId;
    left.textContent = timeLeft(thread);
    progress.hidden = remainingSteps === null;
    held.hidden = !progress.hidden;
    const hold = `${taskId} ${thread.open} ${thread.waitingFor}`;
    if (hold !== shownHold) fill(held, hindrance(actions, thread));
    shownHold = hold;

    // If this fails, the bar stays empty; the session reports a lost connection.
    const done =
      taskId &&
      remainingSteps &&
      (await progressOf(session, moment.state, taskId, remainingSteps).catch(() => null));
    if (session.moment !== moment) return;
    progress.value = done ? done.fraction : 0;
    if (done && done.interrupted) {
      node.classList.add("interrupted");
      left.textContent = "interrupted";
    }
  }
  return { node, update };
}

/** @param {Actions} actions */
export function threadsPanel(actions) {
  const { session } = actions;
  const list = h("ul", { class: "threads" });
  const none = hint();
  const pages = pager("threads", THREADS_SHOWN, update);
  const showTiles = keyedList(
    list,
    (/** @type {Thread} */ { threadName }) => threadName,
    (thread) => threadTile(actions, thread),
  );

  function update() {
    if (!session.moment) return;
    const { threads, config, runState } = session.moment.state;
    showTiles(pages.slice(threads));
    none.hidden = threads.length > 0;
    if (runState !== "RUNNING") none.textContent = "Every thread has left.";
    else if (config.model === "MANUAL") none.textContent = "None yet. Add one under Commands.";
    else none.textContent = "None right now. Submit a task, and the pool starts one.";
  }
  session.onMoment(update);
  return card("Threads", pages.node, list, none);
}

/** @param {Actions} actions */
export function queuePanel(actions) {
  const { session } = actions;
  const list = h("ol", { class: "queue", "aria-label": "Oldest first" });
  const usage = h("span", { class: "hint" });
  const rest = hint();
  const showChips = keyedList(list, String, (/** @type {string} */ taskId) => {
    const cancel = removeButton(`Cancel task ${taskId}`, () => actions.cancelTask(taskId));
    return { node: h("li", {}, taskLink(session, taskId), cancel) };
  });

  session.onMoment(({ state: { queue, stats, config } }) => {
    showChips(queue);
    usage.textContent =
      config.queueCapacity < 0 ? "unbounded" : `capacity ${count(config.queueCapacity)}`;
    const unseen = stats.queueSize - queue.length;
    rest.textContent = unseen > 0 ? `and ${count(unseen)} more` : "Nothing is waiting.";
    rest.hidden = unseen === 0 && queue.length > 0;
  });
  const node = card("Queue", usage, h("div", {}, list, rest));
  node.classList.add("queue-card");
  return node;
}
