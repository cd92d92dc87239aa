import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// A page runs common.js and its own script as one classic script.
const COMMON_SCRIPT = "src/view/page/common.js";
const declarations = readFileSync(new URL(`../${COMMON_SCRIPT}`, import.meta.url), "utf8").matchAll(
  /^(const|let|class|(?:async )?function) (\w+)/gm,
);
const commonGlobals = Object.fromEntries(
  declarations.map(([, keyword, name]) => [name, keyword === "let" ? "writable" : "readonly"]),
);

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["scripts/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["src/view/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    files: ["src/view/page/*.js"],
    ignores: [COMMON_SCRIPT],
    languageOptions: { globals: commonGlobals },
  },
  { files: [COMMON_SCRIPT], rules: { "no-unused-vars": ["error", { vars: "local" }] } },
];
