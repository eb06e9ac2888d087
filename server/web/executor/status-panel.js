// Where the executor is in its lifecycle, and what became of its tasks.
/** @import { Session } from "./session.js" */
/** @import { Counter, Summary } from "../shared/types.js" */
import { fill, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { card, statistic } from "../shared/widgets.js";
import { verdictOn } from "./verdict.js";

const RUN_STATES = {
  RUNNING: "Takes new tasks and runs the queue.",
  SHUTDOWN: "Refuses new tasks, but still runs the queue.",
  STOP: "Drains the queue and interrupts tasks.",
  TIDYING: "Has no threads left, and runs terminated().",
  TERMINATED: "Has ended for good.",
};

/** @type {[Counter | "failed", string][]} */
const OTHER_ENDS = [
  ["failed", "Failed"],
  ["rejected", "Rejected"],
  ["discarded", "Discarded"],
  ["dropped", "Dropped"],
  ["callerRan", "Caller ran"],
  ["interrupted", "Interrupted"],
  ["cancelled", "Cancelled"],
  ["drained", "Drained"],
];

/** @param {Summary} summary */
const headline = ({ stats }) => [
  statistic("Busy threads", count(stats.activeCount), `of ${count(stats.poolSize)}`),
  statistic("Queued", count(stats.queueSize), `peak ${count(stats.largestQueueSize)}`),
  statistic("Completed", count(stats.completed), `of ${count(stats.submitted)}`),
  statistic("Largest pool", count(stats.largestPoolSize)),
];

/** @param {Session} session */
export function countersPanel(session) {
  const verdict = h("p", { class: "verdict" });
  const main = h("dl", { class: "statistics" });
  const others = h("dl", { class: "other-ends" });
  session.onMoment(({ state }) => {
    const [what, why] = verdictOn(state);
    fill(verdict, h("strong", {}, what), " ", why);
    fill(main, headline(state));
    const ends = OTHER_ENDS.map(([counter, label]) => {
      const times = state.stats[counter] ?? 0;
      const node = statistic(label, count(times));
      node.classList.toggle("happened", times > 0);
      return node;
    });
    fill(others, ends);
  });
  return h("section", { class: "card counters", "aria-label": "Counters" }, verdict, main, others);
}

/** @param {Session} session */
export function lifecyclePanel(session) {
  const ctl = h("code", { class: "hint", title: "The run state's 3 bits, then the thread count" });
  const stages = Object.entries(RUN_STATES).map(([name, meaning]) =>
    h("li", { title: meaning, "data-state": name }, h("b", {}, name), h("span", {}, meaning)),
  );
  session.onMoment(({ state }) => {
    ctl.textContent = `ctl ${state.ctl}`;
    for (const stage of stages) {
      stage.setAttribute("aria-current", stage.dataset.state === state.runState ? "step" : "false");
    }
  });
  return card("Lifecycle", ctl, h("ol", { class: "lifecycle" }, stages));
}
