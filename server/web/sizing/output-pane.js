// The side of the sizing page that holds one thing at a time: progress, the answer, or neither.
/** @import { Study } from "./study.js" */
import { fill, h } from "../shared/dom.js";
import { button, notice, placeholder } from "../shared/widgets.js";
import { inFormWords } from "../shared/wording.js";
import { sizingResult } from "./result.js";

/** @param {() => void} cancel */
function progressCard(cancel) {
  const bar = h("progress", { "aria-label": "Sizing progress" });
  const stage = h("strong", { role: "status" });
  const node = h("div", { class: "card placeholder" }, stage, bar, button("Cancel", cancel));
  /** @type {(text: string, fraction?: number) => void} */
  const show = (text, fraction) => {
    if (stage.textContent !== `${text}…`) stage.textContent = `${text}…`;
    if (fraction !== undefined) bar.value = fraction;
  };
  return { node, show };
}

/** @param {HTMLFormElement} form */
function staleNotice(form) {
  const again = button("Update it", () => form.requestSubmit());
  const node = notice("warning", "This answer is out of date.", "The form has changed.", again);
  node.classList.add("stale-notice");
  node.role = "status";
  return node;
}

/**
 * @param {HTMLFormElement} form
 * @param {AbortSignal} signal
 */
export function outputPane(form, signal) {
  const node = h("div", { class: "sizing-output", tabindex: -1 });
  const stale = staleNotice(form);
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

  const invite = () =>
    showBlank(
      "chart",
      "Your answer appears here",
      "steppool runs your traffic through pools of many sizes, and finds the one that meets your " +
        "objective. Try the figures as they are, or drop a trace anywhere on this page.",
    );

  function showProgress() {
    const progress = progressCard(() => {
      showBlank("close", "Cancelled", "The server has stopped working on it.");
      node.focus();
    });
    fill(node, progress.node);
    node.scrollIntoView({ block: "nearest" });
    return { show: progress.show, signal: replace() };
  }

  invite();
  return {
    node,
    invite,
    showProgress,
    markStale,
    showNoAnswer: () => showBlank("info", "No answer yet", "The form says what is needed."),
    /** @param {Study} study */
    showAnswer(study) {
      fill(
        node,
        stale,
        sizingResult(study, (message) => inFormWords(form, message), replace()),
      );
    },
    focus() {
      node.focus({ preventScroll: true });
      node.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
    },
  };
}
