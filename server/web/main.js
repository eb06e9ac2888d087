// Shows the view that the address names.
/** @import { Report, Visit } from "./types.js" */
import { apiView } from "./api-view.js";
import { fill } from "./dom.js";
import { executorView } from "./executor-view.js";
import { homeView } from "./home-view.js";
import { lastAction } from "./last-action.js";
import { sizingView } from "./sizing-view.js";
import { forgetTokenButton } from "./token.js";
import { notFound } from "./widgets.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();
/** @type {Report | null} the action that leads to the next view */
let carried = null;

/**
 * @param {string} path
 * @param {Visit} visit
 * @returns {{title: string, tab?: string, view: HTMLElement}}
 */
function route(path, visit) {
  const id = /^\/executors\/([\w-]{1,100})$/.exec(path)?.[1];
  if (id) return { title: id, tab: "#/", view: executorView(id, visit) };
  if (path === "/") return { title: "Executors", tab: "#/", view: homeView(visit) };
  if (path === "/sizing") return { title: "Sizing", tab: "#/sizing", view: sizingView(visit) };
  if (path === "/api") return { title: "API", tab: "#/api", view: apiView() };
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
  /** @type {Visit["goTo"]} */
  function goTo(hash, report) {
    if (signal.aborted) return;
    carried = report;
    location.hash = hash;
  }
  const visit = { query: new URLSearchParams(query), signal, report: bar.show, goTo };
  const { title, tab, view } = route(path || "/", visit);
  document.title = `${title} · steppool`;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === tab ? "page" : "false");
  }
  fill(main, view, bar.node);
}

document.querySelector(".masthead > div")?.append(forgetTokenButton);
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
show();
