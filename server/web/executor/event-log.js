// The event log, newest first, a page at a time.
/** @import { Session } from "./session.js" */
/** @import { PoolEvent } from "../shared/types.js" */
import { fill, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { card, hint, iconButton, rowCells, table } from "../shared/widgets.js";
import { spaced } from "../shared/wording.js";
import { taskLink } from "./tasks-panel.js";

const PAGE_SIZE = 10;

/** @param {PoolEvent["changes"]} changes */
const changeLines = (changes = {}) =>
  Object.entries(changes).map(([name, values]) => {
    const [from, to] = [values.from, values.to].map((value) =>
      value === -1 ? "unbounded" : value,
    );
    return hint(`${spaced(name)}: ${from} → ${to}`);
  });

/**
 * @param {Session} session
 * @param {PoolEvent} event
 */
const row = (session, { seq, step, type, runState, threadName, taskId, changes }) =>
  h(
    "tr",
    {},
    rowCells([
      count(seq),
      count(step),
      h(
        "div",
        {},
        h("span", { class: `event ${type}` }, runState ? `${type} → ${runState}` : type),
        changeLines(changes),
      ),
      h("code", {}, threadName),
      taskId && taskLink(session, taskId),
    ]),
  );

/** @param {Session} session */
export function eventLog(session) {
  let newest = Infinity; // the first event on the page; Infinity keeps up with the log
  let updates = 0;
  const lastSeq = () => session.moment?.state.lastSeq ?? 0;
  const turn = (/** @type {number} */ by) => {
    newest = Math.min(newest, lastSeq()) + by * PAGE_SIZE;
    update();
  };
  const newer = iconButton("back", "Newer events", () => turn(1));
  const older = iconButton("forward", "Older events", () => turn(-1));
  const total = h("span");
  const body = h("tbody");
  const log = table("Event log", ["#", "Step", "Event", "Thread", "Task"], body);
  const none = hint("Nothing has happened yet.");

  async function update() {
    if (newest >= lastSeq()) newest = Infinity;
    const last = Math.min(newest, lastSeq());
    const after = Math.max(0, last - PAGE_SIZE);
    total.textContent = `${count(lastSeq())} in all`;
    newer.disabled = newest === Infinity;
    older.disabled = after === 0;
    log.hidden = lastSeq() === 0;
    none.hidden = !log.hidden;

    const current = ++updates;
    const events = await session.history.events(after, last).catch(() => null);
    if (events && current === updates)
      fill(body, events.map((event) => row(session, event)).reverse());
  }
  session.onMoment(update);
  const node = card("Events", h("div", { class: "pager" }, total, newer, older), log, none);
  node.classList.add("event-log");
  return node;
}
