// A text area with line numbers, which marks guesses and the line at fault.
import { fill, h } from "../shared/dom.js";
import { hint, notice } from "../shared/widgets.js";
import { guessesIn } from "./guesses.js";

/** @param {() => void} onInput */
export function yamlEditor(onInput) {
  const area = h("textarea", {
    "aria-label": "Scenario in YAML",
    "aria-describedby": "yaml-problem",
    placeholder: "Paste a scenario, in YAML or JSON",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
  });
  const lines = h("div", { class: "lines", "aria-hidden": "true" });
  const message = h("div", { id: "yaml-problem", class: "stack" });

  function drawLines() {
    const length = area.value.split("\n").length;
    while (lines.children.length > length) lines.lastElementChild?.remove();
    for (let shown = lines.children.length; shown < length; shown++) lines.append(h("div"));
    for (const line of lines.querySelectorAll(".guessed")) line.classList.remove("guessed");
    for (const { first, last } of guessesIn(area.value)) {
      for (let index = first; index <= last; index++)
        lines.children[index]?.classList.add("guessed");
    }
  }

  function clearProblem() {
    fill(message);
    area.removeAttribute("aria-invalid");
    lines.querySelector(".faulty")?.classList.remove("faulty");
  }

  /** @type {(text: string, line?: number) => void} */
  function showProblem(text, line) {
    clearProblem();
    fill(message, notice("error", line ? `Line ${line}:` : "", text));
    area.ariaInvalid = "true";
    if (line) (lines.children[line - 1] ?? lines.lastElementChild)?.classList.add("faulty");
  }

  /** @param {number} line from 1 */
  function goToLine(line) {
    const start = area.value.split("\n", line - 1).join("\n").length + (line > 1 ? 1 : 0);
    area.focus();
    area.setSelectionRange(start, start);
    area.scrollTo(0, (line - 4) * parseFloat(getComputedStyle(area).lineHeight));
  }

  /** @param {string} text */
  function setText(text) {
    if (text !== area.value) area.value = text;
    drawLines();
  }

  area.addEventListener("scroll", () => (lines.style.translate = `0 ${-area.scrollTop}px`));
  area.addEventListener("input", () => {
    drawLines();
    onInput();
  });
  const node = h(
    "div",
    { class: "stack tight" },
    message,
    h("div", { class: "yaml" }, lines, area),
    hint("Edit it, or paste your own. Ctrl+Enter runs it."),
  );
  return { node, text: () => area.value, setText, showProblem, clearProblem, goToLine };
}
