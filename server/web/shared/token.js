// The bearer token: asked for when the server wants one, and kept for this tab only.
import { h } from "./dom.js";
import { form, textField } from "./forms.js";
import { icon } from "./icons.js";
import { button, hint, notice, placeholder } from "./widgets.js";

const KEY = "steppool.token";

/** @type {Promise<boolean> | null} */
let asking = null;
const entries = new EventTarget();

export const token = () => sessionStorage.getItem(KEY);

export const forgetTokenButton = button(
  [icon("lock"), h("span", {}, "Forget token")],
  () => {
    sessionStorage.removeItem(KEY);
    location.reload();
  },
  { class: "quiet", hidden: !token(), "aria-label": "Forget token" },
);

/** @param {(entered: boolean) => void} resolve */
function openDialog(resolve) {
  const entry = form(
    (values) => {
      sessionStorage.setItem(KEY, String(values.token).trim());
      forgetTokenButton.hidden = false;
      dialog.close("entered");
      entries.dispatchEvent(new Event("token"));
    },
    h("h2", { id: "token-title" }, icon("lock"), "This server needs a token"),
    h("p", {}, "The full token lets you change things, and the read token lets you watch."),
    Boolean(token()) && notice("error", "", "The server did not accept the last token."),
    textField("Token", "token", { type: "password", required: true, pattern: "[ -~]+" }),
    hint("It stays in this tab, and is forgotten when you close it."),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary" }, "Continue"),
      button("Cancel", () => dialog.close()),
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

/** Resolves to whether the user gave a token. Requests that fail together share one dialog. */
export const askForToken = () => (asking ??= new Promise(openDialog));

/** Resolves when the user next gives a token, whatever asked for it. */
export const nextToken = () =>
  new Promise((resolve) => entries.addEventListener("token", resolve, { once: true }));

export const enterTokenButton = () => button("Enter token", askForToken);

export const tokenNeeded = () => placeholder("lock", "A token is needed", enterTokenButton());
