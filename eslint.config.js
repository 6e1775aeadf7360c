import js from "@eslint/js"
import vue from "eslint-plugin-vue"
import ts from "typescript-eslint"

export default ts.config(
  { ignores: [".venv", "atri_site", "static/src/api/schema.d.ts"] },
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs["flat/essential"],
  {
    files: ["**/*.vue"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: {
      "no-undef": "off", // vue-tsc knows the globals
      "vue/no-bare-strings-in-template": [
        "error",
        { allowlist: ["ATRI", "LUFS", "dBTP", "dB", "/", "·", "%", "×", "(", ")", ":", "@", "–"] },
      ],
    },
  },
)
