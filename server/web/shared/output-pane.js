// The side of a page that holds one thing at a time: progress, the answer, or neither.
import { fill, h } from "./dom.js";
import { button, notice, placeholder } from "./widgets.js";

/**
 * @param {string} label
 * @param {() => void} cancel
 */
function progressCard(label, cancel) {
  const bar = h("progress", { "aria-label": label });
  const stage = h("strong", { role: "status" });
  const node = h("div", { class: "card placeholder" }, stage, bar, button("Cancel", cancel));
  /** @type {(text: string, fraction?: number) => void} */
  const show = (text, fraction) => {
    if (stage.textContent !== `${text}…`) stage.textContent = `${text}…`;
    if (fraction !== undefined) bar.value = fraction;
  };
  return { node, show };
}

/** @param {() => void} askAgain */
function staleNotice(askAgain) {
  const again = button("Update it", askAgain);
  const node = notice("warning", "This answer is out of date.", "The form has changed.", again);
  node.classList.add("stale-notice");
  node.role = "status";
  return node;
}

/**
 * @param {string} progressLabel
 * @param {() => void} askAgain
 * @param {AbortSignal} signal
 */
export function outputPane(progressLabel, askAgain, signal) {
  const node = h("div", { class: "output", tabindex: -1 });
  const stale = staleNotice(askAgain);
  let current = new AbortController();

  /** Ends the search or the charts on show, and gives the lifetime of what comes next. */
  function replace() {
    current.abort();
    current = new AbortController();
    markStale(false);
    return AbortSignal.any([signal, current.signal]);
  }

  /** @param {boolean} isStale */
  function markStale(isStale) {
    stale.hidden = !isStale;
    node.classList.toggle("stale", isStale);
  }

  /** @param {Parameters<typeof placeholder>} parts */
  function showBlank(...parts) {
    replace();
    fill(node, h("div", { class: "card" }, placeholder(...parts)));
  }

  function showProgress() {
    const progress = progressCard(progressLabel, () => {
      showBlank("close", "Cancelled", "The server has stopped working on it.");
      node.focus();
    });
    fill(node, progress.node);
    node.scrollIntoView({ block: "nearest" });
    return { show: progress.show, signal: replace() };
  }

  return {
    node,
    showBlank,
    showProgress,
    markStale,
    showNoAnswer: () => showBlank("info", "No answer yet", "The form says what is needed."),
    /** @param {(signal: AbortSignal) => HTMLElement} build its charts live until the signal aborts */
    showAnswer: (build) => fill(node, stale, build(replace())),
    focus() {
      node.focus({ preventScroll: true });
      node.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
    },
  };
}
