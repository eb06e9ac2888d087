// The server's settings to deploy, ready to copy.
/** @import { Snippet } from "./types.js" */
import { h } from "./dom.js";
import { codeBlock, hint } from "./widgets.js";

/** @param {Snippet[]} snippets the likeliest first, which alone starts open */
export const deployBlocks = (snippets) =>
  snippets.map(({ title, text, note }, index) =>
    h(
      "details",
      { class: "snippet", open: index === 0 },
      h("summary", {}, title),
      codeBlock(title, text),
      hint(note),
    ),
  );
