// One executor's page: lays out the panels, and says how things stand with the server.
/** @import { Config, ViewContext } from "../shared/types.js" */
import { fill, h, keepInAddress, keyedList } from "../shared/dom.js";
import { capacity, count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { enterTokenButton, tokenNeeded } from "../shared/token.js";
import * as ui from "../shared/widgets.js";
import { Actions, ignoreProblem } from "./actions.js";
import { commandsPanel } from "./commands-panel.js";
import { deadlockPanel } from "./deadlock-panel.js";
import { eventLog } from "./event-log.js";
import { exampleBanner } from "./example-banner.js";
import { Player } from "./player.js";
import { queuePanel, threadsPanel } from "./pool-panel.js";
import { Session } from "./session.js";
import { countersPanel, lifecyclePanel } from "./status-panel.js";
import { tasksPanel } from "./tasks-panel.js";
import { keyGuide, timeBar } from "./time-bar.js";
import { timeline } from "./timeline.js";

/** @typedef {Parameters<typeof ui.notice>} Notice */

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
  if (problem) return problem.code === "UNREACHABLE" ? "Disconnected" : "Out of date";
  return cursor === null ? "Live" : "In the past";
}

/** @param {Actions} actions */
function heading(actions) {
  const { session } = actions;
  const settings = h("p");
  const state = h("span");
  const connection = h("span", { role: "status" });
  const remove = ui.button(
    [icon("trash"), h("span", {}, "Delete")],
    () => confirm(`Delete ${session.id} and all its history?`) && ignoreProblem(actions.remove()),
    { class: "quiet", "aria-label": "Delete" },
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
    remove.disabled = !session.canWrite;
  });
  return h(
    "header",
    { class: "page-heading executor-heading" },
    h("div", {}, h("h1", {}, session.id), state, connection),
    remove,
    settings,
  );
}

/**
 * @param {Session} session
 * @returns {Notice | null}
 */
function outage({ deleted, problem }) {
  if (deleted) return ["error", "This executor is gone.", "This is how it last looked."];
  if (!problem) return null;
  const { code, message } = problem;
  if (code === "UNAUTHORIZED") return ["error", "A token is needed.", enterTokenButton()];
  if (code === "UNREACHABLE") return ["error", "Disconnected.", `${message} Trying again…`];
  return ["error", "This page is out of date.", message];
}

/**
 * Each notice stays in place while it holds, or a screen reader would repeat it.
 * @param {Session} session
 * @param {() => (Notice | null | undefined)[]} current
 */
function notices(session, current) {
  const node = h("div", { class: "stack notices" });
  const show = keyedList(node, String, (/** @type {Notice} */ n) => ({ node: ui.notice(...n) }));
  session.onChange(() => show(current().filter((notice) => !!notice)));
  return node;
}

/** @type {Record<string, string>} in place of the API's advice, which names routes and fields */
const ADVICE = {
  NO_THREADS: "Add a thread under Commands.",
  MAX_UNREACHABLE:
    "The pool grows past its core only when the queue is full, and this one is unbounded. Under " +
    "Retune, raise “Core threads” or set a “Queue capacity”.",
  SILENT_LOSS:
    "A full pool throws tasks away and tells no one. Under Retune, set “When full” to “Abort” " +
    "or “Caller runs”.",
  WAITS_FOR_LOST_TASK:
    "That task was discarded, dropped or drained, so the wait never ends. Set “When full” to " +
    "“Abort” or “Caller runs”. To get out now, open the waiting task and fail it.",
};

/** @param {Session} session */
const poolWarnings = (session) =>
  notices(session, () =>
    (session.moment?.state.warnings ?? [])
      .filter(({ code }) => code !== "DEADLOCK") // which has a panel
      .map(({ code, detail }) => ["warning", ui.warningTitle(code), ADVICE[code] ?? detail]),
  );

/**
 * What stands in for the page until there is a moment to show.
 * @param {Session} session
 */
function absence(session) {
  const { id, deleted, problem } = session;
  if (deleted) return ui.notFound("No such executor", `This server has none named ${id}.`);
  if (problem?.code === "UNAUTHORIZED") return tokenNeeded();
  if (problem)
    return ui.placeholder("error", `Cannot load ${id}`, problem.message, "Trying again…");
  return ui.placeholder("spinner", `Loading ${id}`);
}

/** @param {Session} session */
function mirrorInAddress(session) {
  let timer = 0;
  session.onChange(() => {
    timer ||= setTimeout(() => {
      timer = 0;
      if (session.signal.aborted) return;
      const { cursor, selected } = session;
      const place = {
        step: cursor?.atStep,
        command: cursor?.atVersion,
        task: selected ?? undefined,
      };
      const given = Object.entries(place).filter(([, value]) => value !== undefined);
      keepInAddress(Object.fromEntries(given.map(([name, value]) => [name, String(value)])));
    }, ADDRESS_MILLIS);
  });
}

/** @param {URLSearchParams} query */
function cursorIn(query) {
  const [step, command] = [query.get("step") ?? "", query.get("command") ?? ""];
  if (/^\d+$/.test(command)) return { atVersion: Number(command) };
  return /^\d+$/.test(step) ? { atStep: Number(step) } : null;
}

/**
 * @param {string} id
 * @param {ViewContext} context
 */
export function executorView(id, context) {
  const { query, signal } = context;
  const session = new Session(id, cursorIn(query), signal);
  session.selected = /^[\w-]{1,100}$/.exec(query.get("task") ?? "")?.[0] ?? null;
  const actions = new Actions(session, context);
  const player = new Player(actions);

  const view = h("div", {}, absence(session));
  // This listener comes first, so that the panels are on the page when they first draw.
  session.onChange(() => {
    if (!session.moment) return fill(view, absence(session));
    if (page.parentNode) return;
    fill(view, page);
    if (query.has("play") && session.cursor !== null) player.toggle();
  });
  const pool = [
    countersPanel(session),
    deadlockPanel(actions),
    poolWarnings(session),
    threadsPanel(actions),
    queuePanel(actions),
    timeline(session),
  ];
  const page = h(
    "div",
    { class: "stack executor" },
    heading(actions),
    timeBar(player),
    notices(session, () => [outage(session)]),
    exampleBanner(actions),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, pool),
      h(
        "div",
        { class: "stack side" },
        commandsPanel(actions),
        lifecyclePanel(session),
        keyGuide(),
      ),
      h("div", { class: "stack" }, tasksPanel(actions), eventLog(session)),
    ),
  );
  session.onChange(() => page.classList.toggle("read-only", !session.takesCommands));
  mirrorInAddress(session);
  session.follow();
  return view;
}
