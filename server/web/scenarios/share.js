// Taking a scenario away: as a file, or as a link.
/** @import { Work } from "./work.js" */
import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { button } from "../shared/widgets.js";
import { nameOf } from "./work.js";

const FEEDBACK_MILLIS = 2000;

/** @param {Work} work */
function download(work) {
  const href = URL.createObjectURL(new Blob([work.yaml], { type: "application/yaml" }));
  h("a", { href, download: `${nameOf(work)}.yaml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FEEDBACK_MILLIS);
}

/** @param {() => Promise<Work | null>} settle brings the text and the address up to date, if it can */
export function shareButtons(settle) {
  const label = h("span", { "aria-live": "polite" }, "Copy link");
  async function copyLink() {
    if (!(await settle())) return;
    try {
      await navigator.clipboard.writeText(location.href);
      fill(label, "Copied");
    } catch {
      fill(label, "Copy the address bar"); // pages served over plain HTTP get no clipboard
    }
    setTimeout(() => fill(label, "Copy link"), FEEDBACK_MILLIS);
  }
  async function save() {
    const work = await settle();
    if (work) download(work);
  }
  return [
    button([icon("download"), "Download"], save, { class: "quiet" }),
    button([icon("copy"), label], copyLink, { class: "quiet" }),
  ];
}
