// One executor's page: lays out the panels, and says how things stand with the server.
/** @import { Report } from "./actions.js" */
/** @import { Config, Visit } from "./types.js" */
import { Actions, reported } from "./actions.js";
import { commandsPanel } from "./commands-panel.js";
import { fill, h, keepInAddress, keyedList } from "./dom.js";
import { eventLog } from "./event-log.js";
import { exampleOf } from "./examples.js";
import { capacity, count } from "./format.js";
import { icon } from "./icons.js";
import { Player } from "./player.js";
import { queuePanel, threadsPanel } from "./pool-panel.js";
import { Session } from "./session.js";
import { countersPanel, lifecyclePanel } from "./status-panel.js";
import { keyGuide, timeBar } from "./time-bar.js";
import { timeline } from "./timeline.js";
import * as ui from "./widgets.js";

const ADDRESS_MILLIS = 300; // browsers ration changes to the address

/** @param {Config} config */
const describe = (config) =>
  [
    config.model,
    `core ${count(config.corePoolSize)}${config.allowCoreThreadTimeOut ? " (times out)" : ""}`,
    `max ${count(config.maximumPoolSize)}`,
    `queue ${capacity(config.queueCapacity)}`,
    `keep-alive ${count(config.keepAliveSteps)}`,
    config.rejectionPolicy,
  ].join(" · ");

/** @param {Session} session */
function connectionState({ deleted, problem, cursor }) {
  if (deleted) return "Deleted";
  if (problem) return "Out of date";
  return cursor === null ? "Live" : "In the past";
}

/** @param {Actions} actions */
function heading(actions) {
  const { session } = actions;
  const settings = h("p");
  const state = h("span");
  const connection = h("span", { role: "status" });
  const remove = ui.button(
    [icon("trash"), "Delete"],
    () => confirm(`Delete ${session.id} and all its history?`) && reported(actions.remove()),
    { class: "quiet" },
  );
  session.onMoment((moment) => {
    settings.textContent = describe(moment.state.config);
    fill(state, ui.stateBadge(moment.state.runState));
  });
  session.onChange(() => {
    const text = connectionState(session);
    if (connection.textContent !== text) connection.textContent = text;
    connection.className = text === "Live" ? "connection live" : "connection";
    remove.hidden = session.deleted;
  });
  return h(
    "header",
    { class: "page-heading executor-heading" },
    h("div", {}, h("h1", {}, session.id), state, connection, remove),
    settings,
  );
}

/** @param {Session} session */
function notices(session) {
  /** @typedef {Parameters<typeof ui.notice>} Notice */
  const node = h("div", { class: "stack notices" });
  const show = keyedList(node, String, (/** @type {Notice} */ n) => ({ node: ui.notice(...n) }));
  const example = exampleOf(session.id);
  session.onChange(() => {
    const { deleted, problem, moment } = session;
    /** @type {Notice[]} */
    const all = example ? [["info", `${example.title}.`, example.story]] : [];
    if (deleted)
      all.unshift(["error", "This executor was deleted.", "This is how it last looked."]);
    else if (problem?.code === "UNREACHABLE") {
      all.unshift(["error", "Disconnected.", `${problem.message} Trying again…`]);
    } else if (problem) all.unshift(["error", "This page is out of date.", problem.message]);
    for (const { code, detail } of moment?.state.warnings ?? [])
      all.push(["warning", code, detail]);
    show(all);
  });
  return node;
}

/**
 * What stands in for the page until there is a moment to show.
 * @param {Session} session
 */
function absence(session) {
  const { id, deleted, problem } = session;
  if (deleted) return ui.notFound("No such executor", `This server has none named ${id}.`);
  if (problem?.code === "UNAUTHORIZED") {
    const retry = ui.button("Enter token", () => session.follow());
    return ui.placeholder("lock", "A token is needed", retry);
  }
  if (problem)
    return ui.placeholder("error", `Cannot load ${id}`, problem.message, "Trying again…");
  return ui.placeholder("spinner", `Loading ${id}`);
}

function lastAction() {
  const outcome = h("p", { role: "status" });
  const line = h("div");
  const node = h("section", { "aria-label": "Last action", hidden: true }, outcome, line);
  /** @param {Report} report */
  function show({ label, outcome: text, curl, failed }) {
    node.hidden = false;
    node.className = failed ? "last-action failed" : "last-action";
    fill(outcome, icon(failed ? "error" : "check"), h("b", {}, label), h("span", {}, text));
    fill(line, ui.codeBlock("curl line", curl));
  }
  return { node, show };
}

/** @param {Session} session */
function mirrorInAddress(session) {
  let timer = 0;
  session.onChange(() => {
    timer ||= setTimeout(() => {
      timer = 0;
      if (session.signal.aborted) return;
      keepInAddress(session.cursor === null ? {} : { step: String(session.cursor) });
    }, ADDRESS_MILLIS);
  });
}

/**
 * @param {string} id
 * @param {Visit} visit
 */
export function executorView(id, { query, signal }) {
  const step = query.get("step") ?? "";
  const session = new Session(id, /^\d+$/.test(step) ? Number(step) : null, signal);
  const report = lastAction();
  const actions = new Actions(session, report.show);
  const player = new Player(actions);

  const view = h("div", {}, absence(session));
  // This listener comes first, so that the panels are on the page when they first draw.
  session.onChange(() => {
    if (!session.moment) return fill(view, absence(session));
    if (page.parentNode) return;
    fill(view, page);
    if (query.has("play") && session.cursor !== null) player.toggle();
  });
  const pool = [threadsPanel(actions), queuePanel(actions)];
  const page = h(
    "div",
    { class: "stack executor" },
    heading(actions),
    timeBar(player),
    notices(session),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, countersPanel(session), pool, timeline(session)),
      h(
        "div",
        { class: "stack side" },
        commandsPanel(actions),
        lifecyclePanel(session),
        keyGuide(),
      ),
      eventLog(session),
    ),
    report.node,
  );
  mirrorInAddress(session);
  session.follow();
  return view;
}
