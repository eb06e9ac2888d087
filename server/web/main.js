// Shows the view that the address names.
/** @import { Report, ViewContext } from "./shared/types.js" */
import { apiView } from "./api/view.js";
import { executorView } from "./executor/view.js";
import { homeView } from "./home/view.js";
import { scenariosView } from "./scenarios/view.js";
import { readOnlyNotice, tokenButton } from "./shared/access.js";
import { fill, ignoreStrayClicks } from "./shared/dom.js";
import { lastAction } from "./shared/last-action.js";
import { notFound } from "./shared/widgets.js";
import { sizingView } from "./sizing/view.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const access = readOnlyNotice();
let leaving = new AbortController();
/** @type {Report | null} the action that leads to the next view */
let carried = null;

/**
 * @param {string} path
 * @param {ViewContext} context
 * @returns {{title: string, tab?: string, view: HTMLElement}}
 */
function route(path, context) {
  const id = /^\/executors\/([\w-]{1,100})$/.exec(path)?.[1];
  if (id) return { title: id, tab: "#/", view: executorView(id, context) };
  if (path === "/") return { title: "Executors", tab: "#/", view: homeView(context) };
  if (path === "/scenarios") {
    return { title: "Scenarios", tab: "#/scenarios", view: scenariosView(context) };
  }
  if (path === "/sizing") return { title: "Sizing", tab: "#/sizing", view: sizingView(context) };
  if (path === "/api") return { title: "API", tab: "#/api", view: apiView(context) };
  return { title: "No such page", view: notFound("No such page", "Check the address.") };
}

function show() {
  leaving.abort();
  leaving = new AbortController();
  const [path, query] = location.hash.slice(1).split("?");
  const { signal } = leaving;
  const bar = lastAction();
  if (carried) bar.show(carried);
  carried = null;
  /** @type {ViewContext["goTo"]} */
  function goTo(hash, report) {
    if (signal.aborted) return;
    carried = report;
    location.hash = hash;
  }
  const context = { query: new URLSearchParams(query), signal, report: bar.show, goTo };
  const { title, tab, view } = route(path || "/", context);
  document.title = `${title} · steppool`;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === tab ? "page" : "false");
  }
  fill(main, access, view, bar.node);
}

document.querySelector(".masthead > div")?.append(tokenButton());
ignoreStrayClicks();
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
show();
