// Search and filters for a list of cases, kept in the address as ?q=…&show=…&slice=….
"use strict";

(() => {
  const NAMES_PER_PAGE = 3;
  const CASE_LINK = 'a[href^="../cases/"]';
  const ITEM = "main :is(tr, tbody, .card, .pair)[id]";
  const controls = document.querySelector(".filters");

  // An address may point into a folded section.
  const target = location.hash && document.getElementById(location.hash.slice(1));
  target?.closest?.("details")?.setAttribute("open", "");
  if (!controls) return;

  const search = controls.querySelector("input");
  const slices = controls.querySelector("select");
  const buttons = [...controls.querySelectorAll("button")];
  const items = [...document.querySelectorAll(ITEM)];
  // A suite's rows only sum up their cases, whose own words are loaded apart.
  const recorded = "answers" in controls.dataset ? `th > ${CASE_LINK}` : `:is(th, h3) > ${CASE_LINK}, samp, code, bdi`;
  const texts = new Map();
  const requested = new Set();
  let index = null;
  let caseWords = {};
  let show = "";
  let typing = false;

  // The text that came from a run, without the page's own wording.
  function textOf(item) {
    if (!texts.has(item)) {
      const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
      const pieces = [];
      while (walker.nextNode()) {
        if (walker.currentNode.parentElement.closest(recorded)) pieces.push(walker.currentNode.data);
      }
      texts.set(item, pieces.join(" ").toLowerCase());
    }
    return texts.get(item);
  }

  const caseOf = (item) => item.querySelector(CASE_LINK)?.pathname.split("/").pop();

  // A row shows only the start of its case. The suite's own list also stands for every current answer and its reasons.
  function beyondRow(name) {
    const [question = "", answers = ""] = caseWords[name] ?? [];
    return "answers" in controls.dataset ? `${question} ${answers}` : question;
  }

  function queryString() {
    const query = new URLSearchParams([["q", search.value], ["show", show], ["slice", slices?.value ?? ""]].filter(([, value]) => value.trim()));
    return String(query) && `?${query}`;
  }

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = [show, slices?.value].filter(Boolean);
    const active = Boolean(wanted.length || words.length);
    const matches = (flags, text, name) =>
      wanted.every((flag) => flags.split(" ").includes(flag)) && words.every((word) => text().includes(word) || beyondRow(name()).includes(word));

    for (const item of items) item.hidden = !matches(item.dataset.flags ?? "", () => textOf(item), () => caseOf(item));
    for (const group of document.querySelectorAll("[data-group]")) {
      group.hidden = !group.querySelector(`${ITEM}:not([hidden])`);
      if (active && group.matches("details")) group.open = true;
    }
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === show);

    const suffix = queryString();
    for (const link of document.querySelectorAll(".pager a")) link.search = suffix;

    const onThisPage = new Set(items.map((item) => item.id));
    const elsewhere = active && index
      ? index.filter(([, anchor, , flags, text, name]) => !onThisPage.has(anchor) && matches(flags, () => text, () => name))
      : [];
    report(active, items.filter((item) => !item.hidden).length, elsewhere, suffix);
    if (active) load(controls.dataset.index);
    if (words.length) load(controls.dataset.words);
  }

  const counted = (number) => `${number} ${number === 1 ? "match" : "matches"}`;

  function report(active, here, elsewhere, suffix) {
    controls.querySelector("[role=status]").textContent = !active ? ""
      : counted(here + elsewhere.length) + (elsewhere.length ? `, ${here} on this page` : "");
    const byPage = new Map(elsewhere.map(([page]) => [page, []]));
    for (const [page, anchor, label] of elsewhere) byPage.get(page).push({ anchor, label });
    document.querySelector(".elsewhere")?.replaceChildren(...[...byPage].map(([page, found]) => pageEntry(page, found, suffix)));
  }

  function pageEntry(page, found, suffix) {
    const entry = document.createElement("li");
    const href = `${page}${suffix}${found.length === 1 ? `#${found[0].anchor}` : ""}`;
    const textContent = `${counted(found.length)} on page ${page.match(/\.(\d+)\.html$/)?.[1] ?? 1}`;
    const names = found.slice(0, NAMES_PER_PAGE).map(({ label }) => label).join(", ");
    entry.append(Object.assign(document.createElement("a"), { href, textContent }), `: ${names}${found.length > NAMES_PER_PAGE ? ", …" : ""}`);
    return entry;
  }

  // What is not on this page is only loaded once somebody searches.
  function load(src) {
    if (!src || requested.has(src)) return;
    requested.add(src);
    document.head.append(Object.assign(document.createElement("script"), { src }));
  }

  window.proctorSearchIndex = (rows) => {
    index = rows;
    apply();
  };
  window.proctorCaseWords = (words) => {
    caseWords = words;
    apply();
  };

  // Each filter is a step that Back undoes; the keys of one search are a single step.
  function record(sameStep) {
    history[sameStep ? "replaceState" : "pushState"](null, "", location.pathname + queryString());
    apply();
  }

  function readAddress() {
    const asked = new URLSearchParams(location.search);
    search.value = asked.get("q") ?? "";
    show = buttons.find((button) => button.value === asked.get("show"))?.value ?? "";
    if (slices) slices.value = [...slices.options].find((option) => option.value === asked.get("slice"))?.value ?? "";
    typing = false;
    apply();
  }

  search.addEventListener("input", () => {
    record(typing);
    typing = true;
  });
  for (const button of buttons) {
    button.addEventListener("click", () => {
      show = show === button.value ? "" : button.value;
      typing = false;
      record(false);
    });
  }
  slices?.addEventListener("change", () => {
    typing = false;
    record(false);
  });
  addEventListener("popstate", readAddress);
  controls.hidden = false;
  readAddress();
  if (queryString() && !location.hash) controls.scrollIntoView();
})();
