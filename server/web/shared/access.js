// What this tab's token allows, and the controls that show it.
import { request } from "./client.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { asProblem } from "./problem.js";
import { askForToken, onToken, token } from "./token.js";
import { button, notice } from "./widgets.js";

const changes = new EventTarget();
let readOnly = false;

export const isReadOnly = () => readOnly;

/**
 * Calls the listener now, and whenever the token or what it allows has changed.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchAccess(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  listener();
}

async function check() {
  const asked = token();
  if (!asked) return;
  changes.dispatchEvent(new Event("change"));
  try {
    const { data } = await request({ path: "access" });
    if (asked === token()) readOnly = data.access === "READ";
  } catch (error) {
    asProblem(error); // the view reports a lost server, and the server still refuses what it must
    readOnly = false;
  }
  changes.dispatchEvent(new Event("change"));
}
onToken(check);
check();

const switchToken = () => askForToken("switch");

export function tokenButton() {
  const label = h("span");
  const node = button([icon("lock"), label], switchToken, { class: "quiet" });
  watchAccess(() => {
    node.hidden = !token();
    node.ariaLabel = label.textContent = readOnly ? "Read token" : "Token";
  });
  return node;
}

export function readOnlyNotice() {
  const text = "You can watch and rewind. Anything else needs the full token.";
  const node = notice(
    "info",
    "This token can only read.",
    text,
    button("Switch token", switchToken),
  );
  node.classList.add("access");
  watchAccess(() => (node.hidden = !readOnly));
  return node;
}

/**
 * Holds controls that are off while the token can only read.
 * @param {AbortSignal} signal
 * @param {HTMLElement} content
 */
export function needsFullToken(signal, content) {
  const node = h("fieldset", { role: "none" }, content);
  watchAccess(() => (node.disabled = readOnly), signal);
  return node;
}
