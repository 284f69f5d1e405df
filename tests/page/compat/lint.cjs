// node lint.cjs FILE...: prints each use of what one of package.json's browsers lacks.

const { readFileSync } = require("node:fs");
const support = require("@mdn/browser-compat-data");
const { Linter } = require("eslint");
const compat = require("eslint-plugin-compat");
const stylelint = require("stylelint");
const { browserslist } = require("./package.json");

// Used only where the browser has them, or of no consequence where it does not.
const OPTIONAL_SCRIPT = ["wakeLock"];
const OPTIONAL_STYLE = ["properties.color-scheme", "properties.text-wrap", "at-rules.media.forced-colors"];
// Fields of the view, which share their name with something new in the browser.
const OUR_OWN = ["address", "locale", "role"];

function everyBrowserHas(feature) {
  return browserslist.every((browser) => {
    const [name, version] = browser.replace("ios_saf", "safari_ios").split(" ");
    const since = (entry) => parseFloat(String(entry.version_added).replace("≤", ""));
    const plain = (entry) => !entry.prefix && !entry.flags && !entry.alternative_name;
    return [feature.support[name] ?? []].flat().some((entry) => plain(entry) && since(entry) <= version);
  });
}

// eslint-plugin-compat cannot tell what `node.replaceChildren` belongs to. So a name is refused
// on any object if every interface that has it is too new.
function tooNewMembers() {
  const usable = new Map();
  for (const owner of [...Object.values(support.api), ...Object.values(support.javascript.builtins)]) {
    if (!owner.__compat || !everyBrowserHas(owner.__compat)) continue;
    for (const [key, member] of Object.entries(owner)) {
      const name = key.replace(/_static$/, "");
      if (member.__compat) usable.set(name, usable.get(name) || everyBrowserHas(member.__compat));
    }
  }
  const allowed = [...OPTIONAL_SCRIPT, ...OUR_OWN];
  return [...usable.keys()].filter((name) => !usable.get(name) && !allowed.includes(name));
}

const scriptRules = {
  plugins: { compat },
  // Chromium 76 has all of ECMAScript 2019's syntax, and neither ?. nor ?? of 2020's.
  languageOptions: { ecmaVersion: 2019, globals: compat.configs["flat/recommended"].languageOptions.globals },
  settings: { browsers: browserslist, lintAllEsApis: true, polyfills: OPTIONAL_SCRIPT.map((name) => `navigator.${name}`) },
  rules: {
    "compat/compat": "error",
    "no-restricted-properties": ["error", ...tooNewMembers().map((property) => ({ property }))],
    "no-undef": "error",
    "no-unused-vars": "error",
  },
};

const styleRules = {
  plugins: [require.resolve("stylelint-browser-compat")],
  rules: {
    "plugin/browser-compat": [true, { browserslist, allow: { features: OPTIONAL_STYLE, partialImplementation: true } }],
  },
};

async function problems(code, file) {
  if (file.endsWith(".js")) return new Linter().verify(code, scriptRules);
  const { results } = await stylelint.lint({ code, config: styleRules });
  // The plugin takes every gap for a grid's. A flex box's came with Chromium 84.
  const gaps = [...code.matchAll(/\{(?=[^{}]*display: (inline-)?flex)[^{}]*\bgap:/g)].map((rule) => ({
    line: code.slice(0, rule.index).split("\n").length,
    text: "gap in a flex box",
  }));
  return [...results[0].warnings, ...gaps];
}

(async () => {
  for (const file of process.argv.slice(2)) {
    for (const problem of await problems(readFileSync(file, "utf8"), file)) {
      console.log(`${file}:${problem.line}: ${problem.message ?? problem.text}`);
      process.exitCode = 1;
    }
  }
})();
