// Text from a profile or a rule file reaches the page only through createElement, which never parses it as HTML.
function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}

const findElement = selector => document.querySelector(selector);
const formatNumber = new Intl.NumberFormat("en").format;
const createTag = (kind, text) => createElement("span", { className: "tag " + kind }, text);
const hasNeverFailed = guard => guard.passed > 0 && guard.refused === 0;
const getFragment = rule => "#" + encodeURIComponent(rule.name);
const sumBy = (items, getValue) => items.reduce((sum, item) => sum + getValue(item), 0);

// initialRowLimit is the number of rules rendered before "Show all", which keeps the search responsive.
const initialRowLimit = 300;
// scrollMargin is the number of pixels of source shown above the selected rule.
const scrollMargin = 62;

// listFiles returns the report's files with their source lines, and one entry for the rules that are in none.
function listFiles() {
  const files = report.files.map((file, i) => ({ ...file, lines: report.sources[i].replace(/\n$/, "").split("\n") }));
  if (report.unknown) {
    const sum = {
      rules: report.unknown.length,
      covered: sumBy(report.unknown, rule => Math.min(rule.fired, 1)),
      fired: sumBy(report.unknown, rule => rule.fired),
      saved: sumBy(report.unknown, rule => rule.saved),
    };
    files.push({ name: "(not in these files)", sum, rules: report.unknown, lines: [] });
  }
  return files;
}

// findCommonDirectory returns the longest directory prefix of paths, with its final slash.
function findCommonDirectory(paths) {
  let prefix = (paths[0] ?? "").replace(/[^/]*$/, "");
  while (!paths.every(path => path.startsWith(prefix))) {
    prefix = prefix.replace(/[^/]*\/$/, "");
  }
  return prefix;
}

const files = listFiles();
const commonDirectory = findCommonDirectory(report.files.map(file => file.name));
const getRelativeName = ({ name }) => name.startsWith(commonDirectory) ? name.slice(commonDirectory.length) : name;
const rules = files.flatMap(file => file.rules.map(rule => Object.assign(rule, {
  sourceFile: file,
  hasUnfailedGuard: (rule.guards ?? []).some(hasNeverFailed),
  searchText: [rule.name, file.name, ...file.lines.slice(rule.line - 1, rule.endLine)].join("\n").toLowerCase(),
})));
const allFiles = { name: "All files", sum: report.sum };
const state = { file: allFiles, rule: null, rowLimit: initialRowLimit };

function compareValues(a, b) {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

// createSortableTable renders the header of table, and returns a function that renders its rows in the selected order.
// sortIndex is the initial sort column, and onSort is called when the order changes.
function createSortableTable(table, columns, sortIndex, onSort) {
  let isDescending = Boolean(columns[sortIndex].numeric);
  function sortByColumn(index) {
    isDescending = index === sortIndex ? !isDescending : Boolean(columns[index].numeric);
    sortIndex = index;
    onSort();
  }
  const headers = columns.map((column, i) => {
    const button = createElement("button", { onclick: () => sortByColumn(i) }, column.title);
    return createElement("th", { className: column.className ?? (column.numeric ? "number" : "") }, button);
  });
  const body = createElement("tbody", {});
  table.append(createElement("thead", {}, createElement("tr", {}, ...headers)), body);

  const createCells = item => columns.map((column, i) => {
    const content = column.renderCell ? column.renderCell(item) : formatNumber(column.getKey(item));
    return createElement("td", { className: headers[i].className }, content);
  });
  return (items, rowLimit, getRowProperties, pinnedItems = []) => {
    for (const header of headers) {
      header.ariaSort = null;
    }
    headers[sortIndex].ariaSort = isDescending ? "descending" : "ascending";
    const { getKey } = columns[sortIndex];
    const sign = isDescending ? -1 : 1;
    const sorted = items.toSorted((a, b) => sign * compareValues(getKey(a), getKey(b)));
    const visible = [...pinnedItems, ...sorted.slice(0, rowLimit)];
    body.replaceChildren(...visible.map(item => createElement("tr", getRowProperties(item), ...createCells(item))));
  };
}

function createCoverageBar({ sum }) {
  const bar = createElement("span", { className: "bar" }, sum.covered + " / " + sum.rules);
  bar.style.setProperty("--percentage", 100 * sum.covered / sum.rules + "%");
  return bar;
}

const renderFileRows = createSortableTable(findElement("#files"), [
  {
    title: "File",
    getKey: file => file.name,
    renderCell: file => createElement("a", { href: "#", title: file.name }, getRelativeName(file)),
  },
  {
    title: "Covered",
    numeric: true,
    className: "number percentage",
    getKey: file => file.sum.covered / file.sum.rules,
    renderCell: createCoverageBar,
  },
  { title: "Saved", numeric: true, getKey: file => file.sum.saved },
], 2, renderFiles);

function renderFiles() {
  renderFileRows(files, files.length, file => ({
    className: file === state.file ? "selected" : "",
    onclick: event => selectFile(event, file),
  }), [allFiles]);
}

function selectFile(event, file) {
  event.preventDefault();
  state.file = file;
  renderFiles();
  applyFilter();
  if (file !== allFiles) renderSource(file, null);
}

function createStatusTag(rule) {
  if (!rule.fired) return createTag("unfired", "never fired");
  return rule.hasUnfailedGuard ? createTag("unfailed", "guard never failed") : "";
}

function createLocationCell(rule) {
  const location = getRelativeName(rule.sourceFile) + (rule.line ? ":" + rule.line : "");
  return createElement("span", {}, location, " ", createStatusTag(rule));
}

const countColumns = ["Matched", "Refused", "Declined", "Fired", "Saved"]
  .map(title => ({ title, numeric: true, getKey: rule => rule[title.toLowerCase()] }));
const renderRuleRows = createSortableTable(findElement("#rules"), [
  {
    title: "Rule",
    getKey: rule => rule.name,
    renderCell: rule => createElement("a", { href: getFragment(rule), title: rule.name }, rule.name),
  },
  {
    title: "Source",
    getKey: rule => rule.sourceFile.name + String(rule.line).padStart(9),
    renderCell: createLocationCell,
  },
  ...countColumns,
], 6, renderRules);

// statusFilters has a predicate for each value of the radio buttons.
const statusFilters = {
  all: () => true,
  fired: rule => rule.fired,
  unfired: rule => !rule.fired,
  unfailed: rule => rule.hasUnfailedGuard,
};

function renderRules() {
  const terms = findElement("#search").value.toLowerCase().split(/\s+/);
  const matches = rules
    .filter(rule => state.file === allFiles || rule.sourceFile === state.file)
    .filter(statusFilters[findElement("form").elements.status.value])
    .filter(rule => terms.every(term => rule.searchText.includes(term)));
  renderRuleRows(matches, state.rowLimit, rule => ({
    className: (rule.fired ? "fired" : "unfired") + (rule === state.rule ? " selected" : ""),
    onclick: event => selectRule(event, rule),
  }));
  findElement("#match-count").value = formatNumber(matches.length) + " of " + formatNumber(rules.length) + " rules";
  findElement("#show-all").hidden = matches.length <= state.rowLimit;
}

function applyFilter() {
  state.rowLimit = initialRowLimit;
  renderRules();
  findElement("#list .scroll").scrollTop = 0;
}

const keywords = [
  "rule", "fold", "if", "where", "is", "foreach", "in", "for", "def", "let", "class", "dialect", "pattern", "pred",
  "fn", "query", "include", "example", "grows", "shrinks", "trusted", "erase",
];
// tokenPatterns maps a CSS class to the tokens that get it. An earlier pattern takes precedence.
const tokenPatterns = {
  comment: /\/\/.*/,
  string: /"[^"\n]*"|\x60[^\x60]*\x60/,
  keyword: new RegExp("\\b(?:" + keywords.join("|") + ")\\b"),
  literal: /#\w+|\b\d[\w.]*/,
  call: /\b[a-zA-Z_][\w.]*(?=(?:<[^<>\n]*>)?(?:\[[^\]\n]*\])?\()/,
};
const tokenRegExp = new RegExp(Object.values(tokenPatterns).map(({ source }) => "(" + source + ")").join("|"), "g");

// classifyCharacters returns a CSS class for each character of text. It takes a whole file: a string may span lines.
function classifyCharacters(text) {
  const classNames = Object.keys(tokenPatterns);
  const classes = Array(text.length).fill("");
  for (const match of text.matchAll(tokenRegExp)) {
    classes.fill(classNames[match.slice(1).findIndex(Boolean)], match.index, match.index + match[0].length);
  }
  return classes;
}

// createCodeLine renders text, and marks each guard in it that failed in none of lineRules.
function createCodeLine(text, classes, lineRules) {
  const guards = lineRules.flatMap(rule => rule.guards ?? []);
  const hasFailedInAnyRule = guard => guards.some(other => other.text === guard.text && other.refused);
  const isMarked = Array(text.length).fill(false);
  for (const guard of guards.filter(guard => hasNeverFailed(guard) && !hasFailedInAnyRule(guard))) {
    const index = text.indexOf(guard.text, Math.max(text.search(/\bif\b/), 0));
    if (index >= 0) isMarked.fill(true, index, index + guard.text.length);
  }
  const line = createElement("code", {});
  let start = 0;
  for (let end = 1; start < text.length; end++) {
    if (end < text.length && classes[end] === classes[start] && isMarked[end] === isMarked[start]) continue;
    const tagName = isMarked[start] ? "mark" : "span";
    line.append(createElement(tagName, { className: classes[start] }, text.slice(start, end)));
    start = end;
  }
  return line;
}

// getLineStatus returns the CSS class of a source line that belongs to lineRules.
function getLineStatus(lineRules) {
  if (lineRules.length === 0) return "";
  if (lineRules.every(rule => rule.fired)) return "fired";
  return lineRules.some(rule => rule.fired) ? "partial" : "unfired";
}

// createCountCell renders the firing count of those of lineRules that start at lineNumber.
function createCountCell(lineRules, lineNumber) {
  const startingRules = lineRules.filter(rule => rule.line === lineNumber);
  const unfiredCount = lineRules.filter(rule => !rule.fired).length;
  const title = unfiredCount ? unfiredCount + " of " + lineRules.length + " never fired" : "";
  const suffix = getLineStatus(lineRules) === "partial" ? "*" : "";
  const text = startingRules.length ? formatNumber(sumBy(startingRules, rule => rule.fired)) + suffix : "";
  return createElement("span", { className: "count", title }, text);
}

// renderSource renders the lines of file, with the details of selectedRule, which may be null, below that rule.
function renderSource(file, selectedRule) {
  const classes = classifyCharacters(file.lines.join("\n"));
  const rulesByLine = file.lines.map(() => []);
  for (const rule of file.rules) {
    for (let line = rule.line; line <= rule.endLine; line++) {
      rulesByLine[line - 1].push(rule);
    }
  }
  const rows = [];
  let offset = 0;
  for (const [index, text] of file.lines.entries()) {
    const lineRules = rulesByLine[index];
    const className = "line " + getLineStatus(lineRules) + (lineRules.includes(selectedRule) ? " selected" : "");
    const handleClick = event => {
      if (lineRules.length && getSelection().isCollapsed) selectRule(event, lineRules[0]);
    };
    rows.push(createElement("div", { className, onclick: handleClick },
      createElement("span", {}, index + 1),
      createCountCell(lineRules, index + 1),
      createCodeLine(text, classes.slice(offset, offset + text.length), lineRules)));
    offset += text.length + 1;
    if (selectedRule?.endLine === index + 1) rows.push(createRuleDetail(selectedRule, lineRules));
  }
  if (selectedRule && !selectedRule.line) rows.push(createRuleDetail(selectedRule, []));
  findElement("#source h2").textContent = file.name;
  findElement("#lines").replaceChildren(...rows);
  findElement("#lines").scrollTop = (findElement(".line.selected")?.offsetTop ?? 0) - scrollMargin;
}

const createParagraph = (...children) => createElement("p", {}, ...children);
const trimBlankLines = text => text.replace(/^\s*\n|\s+$/g, "");

// createComparison returns a heading and the texts before and after a rewrite, in adjacent columns.
function createComparison(title, texts) {
  const columns = texts.map(text => createElement("pre", {}, text));
  return [createElement("h3", { title }, title), createElement("div", { className: "pair" }, ...columns)];
}

function formatCounts(rule) {
  if (rule.notRun) return "it was not part of the run. ";
  const inner = rule.inner ? " (" + formatNumber(rule.inner) + " inside other rules)" : "";
  return "matched " + formatNumber(rule.matched) + ", declined " + formatNumber(rule.declined) +
    ", fired " + formatNumber(rule.fired) + inner + ", saved " + formatNumber(rule.saved) + ". ";
}

function createInstanceLink(rule) {
  const properties = { href: getFragment(rule), className: rule.fired ? "" : "unfired" };
  return createElement("a", properties, rule.name + " (" + formatNumber(rule.fired) + ")");
}

function createGuardDetail(guard) {
  return createParagraph("Guard ", createElement("code", {}, guard.text),
    " passed " + formatNumber(guard.passed) + ", refused " + formatNumber(guard.refused) + ". ",
    hasNeverFailed(guard) ? createTag("unfailed", "never failed") : "");
}

function createSampleDetail(sample) {
  const outerRule = sample.within ? ", as part of " + sample.within : "";
  const title = sample.file + ":" + sample.line + outerRule + ", in @" + sample.function;
  return createComparison(title, [sample.before, sample.after || "(erased)"]);
}

function createExampleDetail(example) {
  const title = example.fires ? "Example" : "Example on which it must not fire";
  const texts = example.after ? [example.before, example.after] : [example.before];
  return createComparison(title, texts.map(trimBlankLines));
}

// createRuleDetail renders the counts, guards, sample rewrites and examples of rule. instances share its source lines.
function createRuleDetail(rule, instances) {
  return createElement("div", { className: "detail" },
    createParagraph(
      createElement("b", {}, rule.name),
      rule.derived ? ", the constant folding that this definition implies" : "",
      ": " + formatCounts(rule),
      rule.fired ? "" : createTag("unfired", "never fired")),
    instances.length > 1 ? createParagraph("Instances: ", ...instances.map(createInstanceLink)) : "",
    ...(rule.guards ?? []).map(createGuardDetail),
    ...(rule.places ?? []).flatMap(createSampleDetail),
    ...(rule.examples ?? []).flatMap(createExampleDetail));
}

function selectRule(event, rule) {
  event.preventDefault();
  history.pushState(null, "", getFragment(rule));
  showRuleFromFragment();
}

// showRuleFromFragment shows the rule that the URL fragment names, or else the one that saved the most instructions.
function showRuleFromFragment() {
  const namedRule = rules.find(rule => getFragment(rule) === location.hash);
  state.rule = namedRule ?? rules.reduce((best, rule) => rule.saved > best.saved ? rule : best, rules[0]);
  renderRules();
  if (state.rule) renderSource(state.rule.sourceFile, state.rule);
}

function showAllRules() {
  state.rowLimit = rules.length;
  renderRules();
}

for (const element of document.querySelectorAll("[data-number]")) {
  element.textContent = formatNumber(element.dataset.number);
}
findElement("form").oninput = applyFilter;
findElement("form").onsubmit = event => event.preventDefault();
findElement("#show-all").onclick = showAllRules;
window.onhashchange = showRuleFromFragment;
renderFiles();
showRuleFromFragment();
