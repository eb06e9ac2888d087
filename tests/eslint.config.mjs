// Rules for all of the project's JavaScript and TypeScript. Patterns start at the project's root,
// where `make lint` runs.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build nodes with h(), so that text stays text.",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page, which runs them.
  { files: ["server/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  { files: ["server/web/**"], rules: { "no-restricted-properties": ["error", ...markupSinks] } },
];
