// The bearer token: asked for when the server wants one, and kept for this tab only.
import { h } from "./dom.js";
import { form, textField } from "./forms.js";
import { icon } from "./icons.js";
import { button, hint, notice, placeholder } from "./widgets.js";

const KEY = "steppool.token";

/** @type {Promise<boolean> | null} */
let asking = null;
const entries = new EventTarget();

let refusedOnce = false;

export const token = () => sessionStorage.getItem(KEY);

/** Whether the server is known to want a token, even if the user gave none. */
export const usesTokens = () => refusedOnce || Boolean(token());

export const noteRefusal = () => (refusedOnce = true);

function forget() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/**
 * @param {boolean} switching whether the user asked for this, and not the server
 * @param {(entered: boolean) => void} resolve
 */
function openDialog(switching, resolve) {
  const entry = form(
    (values) => {
      sessionStorage.setItem(KEY, String(values.token).trim());
      dialog.close("entered");
      entries.dispatchEvent(new Event("token"));
    },
    h(
      "h2",
      { id: "token-title" },
      icon("lock"),
      switching ? "Switch token" : "This server needs a token",
    ),
    h("p", {}, "The full token lets you change things, and the read token lets you watch."),
    !switching &&
      Boolean(token()) &&
      notice("error", "", "The server did not accept the last token."),
    textField("Token", "token", { type: "password", required: true, pattern: "[ -~]+" }),
    hint("It stays in this tab, and is forgotten when you close it."),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary" }, "Continue"),
      button("Cancel", () => dialog.close()),
      switching && button("Forget token", forget, { class: "quiet" }),
    ),
  );
  const dialog = h("dialog", { "aria-labelledby": "token-title" }, entry);
  dialog.addEventListener("close", () => {
    dialog.remove();
    asking = null;
    resolve(dialog.returnValue === "entered");
  });
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Resolves to whether the user gave a token. Requests that fail together share one dialog.
 * @param {"switch"} [purpose]
 */
export const askForToken = (purpose) =>
  (asking ??= new Promise((resolve) => openDialog(purpose === "switch", resolve)));

/** @param {() => void} listener called each time that the user gives a token */
export const onToken = (listener) => entries.addEventListener("token", listener);

/** Resolves when the user next gives a token, whatever asked for it. */
export const nextToken = () =>
  new Promise((resolve) => entries.addEventListener("token", resolve, { once: true }));

export const enterTokenButton = () => button("Enter token", askForToken);

export const tokenNeeded = () => placeholder("lock", "A token is needed", enterTokenButton());
