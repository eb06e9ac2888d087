// The server's executors, a page at a time, kept fresh while the tab is in front.
/** @import { Problem } from "../shared/problem.js" */
/** @import { Summary, ViewContext } from "../shared/types.js" */
import { needsFullToken } from "../shared/access.js";
import { curlLine, request, untilRetry } from "../shared/client.js";
import { fill, h, keepInAddress, keyedList } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { NAME_RULE } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { asProblem } from "../shared/problem.js";
import { tokenNeeded } from "../shared/token.js";
import { sleep, untilVisible } from "../shared/waiting.js";
import * as ui from "../shared/widgets.js";

const PAGE_SIZE = 10;
const POLL_MILLIS = 2000;
const COLUMNS = ["Name", "State", "Model", "Step", "Busy", "Queued", "Done"];

/** @param {Summary} summary */
function row({ id }) {
  const name = h("th", { scope: "row" }, h("a", { href: `#/executors/${id}` }, id));
  const cells = COLUMNS.slice(1).map(() => h("td"));
  const update = (/** @type {Summary} */ { runState, config, step, stats }) =>
    [
      ui.stateBadge(runState),
      config.model,
      count(step),
      `${count(stats.activeCount)} of ${count(stats.poolSize)}`,
      count(stats.queueSize),
      count(stats.completed),
    ].forEach((content, index) => fill(cells[index], content));
  return { node: h("tr", {}, name, cells), update };
}

/** @param {string} prefix */
const nothingFound = (prefix) =>
  prefix
    ? ui.placeholder("search", "No match", `No executor's name starts with “${prefix}”.`)
    : ui.placeholder(
        "lanes",
        "No executors yet",
        "Watch an example or create one. Those that your tests create show up here too.",
      );

/** @param {Problem} problem */
function failure({ code, message }) {
  if (code === "UNAUTHORIZED") return tokenNeeded();
  const title = code === "UNREACHABLE" ? "Disconnected." : "The list failed to load.";
  return ui.notice("error", title, `${message} Trying again…`);
}

/** The filter and the page that were last on show, for a return by a link that names neither. */
let remembered = new URLSearchParams();

/**
 * Counts afresh what is about to go, since the list may be seconds old.
 * @param {ViewContext} context
 * @param {string} prefix
 */
async function deleteAll({ report }, prefix) {
  const call = { method: "DELETE", path: "executors", query: { prefix } };
  const action = { label: "Delete", curl: curlLine(call) };
  try {
    const { data } = await request({ path: "executors", query: { prefix, limit: 1, total: true } });
    const what = `${plural(data.total, "executor")} whose name starts with “${prefix}”`;
    if (!confirm(`Delete ${what}, with all history?`)) return;
    const { deleted } = (await request(call)).data;
    report({ ...action, outcome: `${plural(deleted, "executor")} deleted.` });
  } catch (error) {
    report({ ...action, outcome: asProblem(error).message, failed: true });
  }
}

/** @param {ViewContext} context */
export function executorList(context) {
  const { signal } = context;
  const start = context.query.size > 0 ? context.query : remembered;
  /** @type {string[]} the id after which each page past the first starts */
  let trail = start.get("after")?.match(/[\w-]{1,100}/g) ?? [];
  let lastId = "";
  let loading = new AbortController();

  const filter = h("input", {
    ...NAME_RULE,
    type: "search",
    value: start.get("prefix") ?? "",
    placeholder: "Name starts with…",
    "aria-label": "Filter by name",
    oninput: () => turnTo([]),
  });
  const total = h("span", { class: "hint total" });
  const remove = ui.button(
    [icon("trash"), "Delete these"],
    async () => {
      await deleteAll(context, filter.value);
      if (!signal.aborted) turnTo(trail);
    },
    { class: "quiet", hidden: true, "data-once": true },
  );
  const previous = ui.iconButton("back", "Previous executors", () => turnTo(trail.slice(0, -1)));
  const next = ui.iconButton("forward", "Next executors", () => turnTo([...trail, lastId]));
  const pager = h("div", { class: "pager", hidden: true }, previous, next);
  const body = h("tbody");
  const table = ui.table("Executor list", COLUMNS, body);
  const showRows = keyedList(body, (/** @type {Summary} */ { id }) => id, row);
  const status = h("div", {}, ui.placeholder("spinner", "Loading executors"));
  let statusKey = "loading";
  table.hidden = true;

  /** @type {(key: string, content?: HTMLElement) => void} */
  function showStatus(key, content) {
    if (key !== statusKey) fill(status, content); // or each poll would announce it again
    statusKey = key;
  }

  /** @param {{executors: Summary[], next: string | null, total: number}} page */
  function show(page) {
    showRows(page.executors);
    lastId = page.next ?? "";
    table.hidden = page.executors.length === 0;
    remove.hidden = table.hidden || !filter.value;
    total.textContent = table.hidden
      ? ""
      : `${count(page.total)} ${filter.value ? "found" : "in all"}`;
    previous.disabled = trail.length === 0;
    next.disabled = !page.next;
    pager.hidden = previous.disabled && next.disabled;
    if (table.hidden) showStatus(`empty ${filter.value}`, nothingFound(filter.value));
    else showStatus("listed");
  }

  /** @param {string[]} pages */
  async function turnTo(pages) {
    trail = pages;
    const place = Object.entries({ prefix: filter.value, after: trail.join(".") });
    remembered = new URLSearchParams(place.filter(([, value]) => value));
    keepInAddress(Object.fromEntries(remembered));
    loading.abort();
    loading = new AbortController();
    const current = AbortSignal.any([signal, loading.signal]);
    if (!filter.validity.valid) return show({ executors: [], next: null, total: 0 });
    try {
      await untilVisible();
      const query = {
        prefix: filter.value || undefined,
        after: trail.at(-1),
        limit: PAGE_SIZE,
        total: true,
      };
      const { data } = await request({ path: "executors", query }, current);
      if (data.executors.length === 0 && trail.length > 0) return turnTo(trail.slice(0, -1));
      show(data);
      await sleep(POLL_MILLIS);
    } catch (error) {
      if (current.aborted) return;
      const problem = asProblem(error);
      showStatus(problem.code, failure(problem));
      await untilRetry(problem);
    }
    if (!current.aborted) turnTo(trail);
  }

  turnTo(trail);
  const node = ui.card(
    "Executors",
    [total, needsFullToken(signal, remove), filter, pager],
    status,
    table,
  );
  node.classList.add("executor-list");
  return node;
}
