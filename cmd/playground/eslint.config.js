// The rules for all JavaScript and TypeScript in the repository. `npm run lint` applies them from its top.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  },
  { files: ["counterexamples/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  {
    // Tests run in Node.js, and hand functions to the browser.
    files: ["cmd/playground/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
