// The threads with their tasks, and the queue. Both show a bounded part of a large pool.
/** @import { Actions } from "./actions.js" */
/** @import { Thread } from "../shared/types.js" */
import { fill, h, keyedList } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { card, hint, iconButton, pager } from "../shared/widgets.js";
import { ignoreProblem } from "./actions.js";

const THREADS_SHOWN = 16;

/**
 * @param {Actions} actions
 * @param {Thread} thread
 */
function threadTile(actions, { threadName }) {
  const { session } = actions;
  const stop = iconButton("close", `Shut down thread ${threadName}`, () =>
    ignoreProblem(actions.command("shutdownThread", "DELETE", `/threads/${threadName}`)),
  );
  const status = h("span", { class: "thread-state" });
  const progress = h("progress", { value: 0, "aria-label": `Progress on ${threadName}` });
  const work = h("p");
  const name = h("b", { title: threadName }, threadName);
  const node = h("li", {}, h("p", {}, name, status, stop), progress, work);

  /** @param {Thread} thread */
  async function update({ state, taskId, remainingSteps = 0, idleSteps = 0 }) {
    const { moment, history } = session;
    if (!moment) return;
    node.className = `thread ${state}`;
    status.textContent = state.toLowerCase();
    stop.hidden = moment.state.config.model !== "MANUAL";
    if (taskId) fill(work, h("code", { title: taskId }, taskId), `${count(remainingSteps)} left`);
    else fill(work, `for ${plural(idleSteps, "step")}`);

    // Without a start, the bar stays empty; the session reports a lost connection.
    const { step } = moment.state;
    const start = taskId ? await history.startOf(taskId).catch(() => step) : step;
    if (session.moment !== moment) return;
    progress.value = taskId ? (step - start) / (step - start + remainingSteps) : 0;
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
    const cancel = iconButton("close", `Cancel task ${taskId}`, () =>
      ignoreProblem(actions.command("cancelTask", "DELETE", `/tasks/${taskId}`)),
    );
    return { node: h("li", {}, h("code", { title: taskId }, taskId), cancel) };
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
