// The picker of compare.html. It lists and counts; what a difference means is only ever said by the build.
// Runs are loaded as scripts, which also works from disk, and shown as text only.
"use strict";

(() => {
  const ROWS_AT_ONCE = 40;
  const LISTS = { edited: "asked-differently", "not-comparable": "not-graded", drifted: "other-answers" };
  const [suiteMenu, baseMenu, otherMenu, result] = ["suite", "base", "other", "result"].map((id) => document.getElementById(id));
  const [data, loading] = [new Map(), new Map()];
  let suites = [];

  window.proctorData = (name, value) => data.set(name, value);

  async function load(name) {
    const file = suites[suiteMenu.value]?.files[name] ?? name;
    if (!loading.has(file)) {
      loading.set(file, new Promise((onload, onerror) =>
        document.head.append(Object.assign(document.createElement("script"), { src: `data/${file}.js`, onload, onerror }))));
    }
    await loading.get(file);
    return data.get(name);
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter((child) => child || child === 0));
    return made;
  }

  const paragraph = (className, text) => text && element("p", { className }, text);

  function casesOf(run) {
    const answerAt = (row) => ({ id: row < 0 ? ~row : row, failed: row < 0, text: run.answers[row < 0 ? ~row : row] });
    return new Map(run.cases.map(([index, question, passed, graded, rows]) =>
      [index, { question, passed, graded, answers: rows.map(answerAt) }]));
  }

  // What the build calls a case's change, for two runs that it did not compare.
  function changeBetween(before, after) {
    if (!before || !after) return before ? "removed" : "added";
    if (before.question !== after.question) return "edited";
    if (!before.graded || !after.graded) return "not-comparable";
    if (gain(before, after)) return "shifted";
    const shared = before.answers.some((old) => after.answers.some((now) => now.id === old.id));
    return !shared && before.answers.length && after.answers.length ? "drifted" : null;
  }

  const gain = (before, after) => after.passed * before.graded - before.passed * after.graded;

  // The id of the template that lists a change. The runs may be picked in either order.
  function listOf(change, before, after) {
    if (!change) return null;
    if (!before || !after) return before ? "first-only" : "second-only";
    return LISTS[change] ?? (gain(before, after) < 0 ? "fewer" : "more");
  }

  // A failing answer if there is one; then one that the other side never gave; then the commonest.
  function usualAnswer(side, opposite) {
    const shared = new Set(opposite?.answers.map((answer) => answer.id));
    const prefer = (answers, wanted) => (answers.some(wanted) ? answers.filter(wanted) : answers);
    const pool = prefer(prefer(side?.answers ?? [], (answer) => answer.failed), (answer) => !shared.has(answer.id));
    const times = (answer) => pool.filter((each) => each.id === answer.id).length;
    return [...pool].sort((a, b) => times(b) - times(a))[0]?.text ?? null;
  }

  // By the longest common subsequence of words; answers here are cut to a few hundred characters.
  function wordDifference(before, after) {
    const [old, now] = [before, after].map((text) => text.match(/[\p{L}\p{N}]+|\s+|./gsu) ?? []);
    const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
    for (let i = old.length - 1; i >= 0; i--) {
      for (let j = now.length - 1; j >= 0; j--) {
        common[i][j] = old[i] === now[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
      }
    }
    const shown = element("samp");
    for (let i = 0, j = 0; i < old.length || j < now.length;) {
      const tag = old[i] === now[j] ? "span" : j === now.length || (i < old.length && common[i + 1][j] >= common[i][j + 1]) ? "del" : "ins";
      if (shown.lastChild?.localName !== tag) shown.append(element(tag));
      shown.lastChild.append(tag === "ins" ? now[j] : old[i]);
      if (tag !== "ins") i++;
      if (tag !== "del") j++;
    }
    return shown;
  }

  function changeRow({ index, before, after, list }, cases) {
    const [id, page] = cases[index];
    const counts = [before, after].map((side) => (side ? `${side.passed}/${side.graded}` : "–")).join(" → ");
    const [old, now] = [usualAnswer(before, after), usualAnswer(after, before)];
    return element("tr", {},
      element("th", { scope: "row" }, element("a", { href: page }, id || "(no id)")),
      element("td", {}, counts),
      element("td", {}, old !== null && now !== null ? wordDifference(old, now) : (now ?? old) && element("samp", {}, now ?? old),
        list === "other-answers" && old?.endsWith("…") && old === now && element("small", {}, "They differ further on. The runs' pages have more.")));
  }

  function section(template, changes, cases) {
    const made = template.content.firstElementChild.cloneNode(true);
    const waiting = [...changes];
    const more = element("button", { type: "button", onclick: addRows }, "Show more");
    made.querySelector("h2 span").textContent = changes.length;
    made.append(more);
    function addRows() {
      made.querySelector("tbody").append(...waiting.splice(0, ROWS_AT_ONCE).map((change) => changeRow(change, cases)));
      more.hidden = !waiting.length;
    }
    addRows();
    return made;
  }

  function builtComparison(page) {
    return page
      ? element("p", { className: "built" }, element("a", { href: page }, "Open the report's comparison of these two runs"), ", which says how much of this chance explains.")
      : paragraph("note", "These are counts only. Answers vary by chance, so see History for the changes that are real.");
  }

  function sides(base, other) {
    const differing = Object.keys({ ...base.setup, ...other.setup }).filter((name) => base.setup[name] !== other.setup[name]);
    const rows = [
      ...differing.map((name) => [name[0].toUpperCase() + name.slice(1), base.setup[name], other.setup[name]]),
      ...Object.keys({ ...base.totals, ...other.totals }).map((name) => [name, base.totals[name], other.totals[name]]),
    ];
    const head = element("tr", {}, element("th", { scope: "col" }, "Run"),
      ...[base, other].map((run) => element("th", { scope: "col" }, element("a", { href: run.page }, run.label))));
    const body = rows.map(([name, ...values]) =>
      element("tr", {}, element("th", { scope: "row" }, name), ...values.map((value) => element("td", {}, value ?? "–"))));
    const table = element("table", { className: "roomy" }, element("thead", {}, head), element("tbody", {}, ...body));
    return element("section", {}, element("h2", {}, "The two runs"), element("div", { className: "scroll", tabIndex: 0 }, table));
  }

  async function show(notice) {
    const [baseId, otherId] = [baseMenu.value, otherMenu.value];
    history.replaceState(null, "", `?base=${baseId}&other=${otherId}`);
    const [base, other, cases] = await Promise.all([baseId, otherId, `suite-${suiteMenu.value}`].map(load));
    if (baseId !== baseMenu.value || otherId !== otherMenu.value) return;
    const [old, now] = [casesOf(base), casesOf(other)];
    const built = other.built[baseId] ?? base.built[otherId];
    const decided = new Map(Object.entries(built?.changes ?? {}).flatMap(([change, indices]) => indices.map((index) => [index, change])));
    const pairs = [...new Set([...now.keys(), ...old.keys()])].map((index) => {
      const [before, after] = [old.get(index), now.get(index)];
      return { index, before, after, list: listOf(built ? decided.get(index) : changeBetween(before, after), before, after) };
    });
    const lists = [...document.querySelectorAll("template")]
      .map((template) => [template, pairs.filter((each) => each.list === template.id)])
      .filter(([, changes]) => changes.length);
    const differing = pairs.filter((each) => each.list).length;
    const total = built?.total ?? pairs.length;
    result.replaceChildren(...[
      paragraph("notice", notice),
      paragraph("lead", `${differing} of ${total} ${total === 1 ? "case" : "cases"} ${differing === 1 ? "differs" : "differ"}.`),
      paragraph("note", built?.varying && `In ${built.varying} more, the answers differ only as sampled text does from one attempt to the next.`),
      builtComparison(built?.page),
      ...lists.map(([template, changes]) => section(template, changes, cases)),
      sides(base, other),
    ].filter(Boolean));
  }

  const idsOf = (suite) => suite.series.flatMap(([, runs]) => runs.map(([id]) => id));

  function choose(suite, baseId, otherId, notice) {
    const ids = idsOf(suites[suite]);
    suiteMenu.value = suite;
    for (const menu of [baseMenu, otherMenu]) {
      menu.replaceChildren(...suites[suite].series.map(([label, runs]) =>
        element("optgroup", { label }, ...runs.map(([id, choice]) => new Option(choice, id)))));
    }
    otherMenu.value = ids.includes(otherId) ? otherId : ids[0];
    const runBefore = otherMenu.selectedOptions[0].nextElementSibling?.value;
    baseMenu.value = ids.includes(baseId) ? baseId : runBefore ?? ids.find((id) => id !== otherMenu.value) ?? ids[0];
    return show(notice);
  }

  function failed() {
    result.replaceChildren(paragraph("notice", "The runs could not be loaded. Is the site's data folder beside this page?"));
  }

  load("index").then((index) => {
    suites = index;
    const asked = new URLSearchParams(location.search);
    const ids = [asked.get("base"), asked.get("other")];
    const suiteOf = (id) => suites.findIndex((suite) => idsOf(suite).includes(id));
    const suite = Math.max(0, suiteOf(ids[1] ?? ids[0]));
    const lost = ids.some((id) => id && suiteOf(id) !== suite);
    suiteMenu.append(...suites.map((each, number) => new Option(each.name, number)));
    suiteMenu.onchange = () => choose(suiteMenu.value).catch(failed);
    baseMenu.onchange = otherMenu.onchange = () => show().catch(failed);
    document.querySelector(".picker").hidden = false;
    return choose(suite, ...ids, lost && "A run named in the address is not in this suite's report, so another is shown.");
  }).catch(failed);
})();
