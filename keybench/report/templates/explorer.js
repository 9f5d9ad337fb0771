// Choosing a data set, its methods and a document.

const PAGE = 100; // documents listed at a time
let listed = PAGE;
let current = null; // the data set and the document on show

const tagOf = (number) => (number < 26 ? "" : tagOf(Math.floor(number / 26) - 1)) + String.fromCharCode(65 + (number % 26));
const bestTwo = (dataset) => [...dataset.methods].sort((x, y) => y.isRival - x.isRival).filter((each, at) => at < 1 || (at < 2 && each.isRival));

function scoreText(dataset, example, metric, method) {
  const score = example.scores[metric]?.[method.place] ?? null;
  return score === null ? "" : score.toFixed(dataset.metrics[metric].digits);
}

function prepare(dataset) {
  dataset.methods.forEach((method, place) => Object.assign(method, { place, tag: tagOf(place) }));
  // What all ids begin with tells none apart, and pushes what does out of sight.
  const ids = dataset.documents.map((example) => example.id);
  const shared = ids.reduce((start, id) => {
    while (!id.startsWith(start)) start = start.slice(0, -1);
    return start;
  }, ids[0]?.slice(0, 500) ?? "");
  const skipped = ids.length > 1 ? shared.replace(/[\p{L}\p{N}\p{Cs}]{0,12}$/u, "").length : 0;
  for (const example of dataset.documents) example.shortId = skipped > 8 ? `…${example.id.slice(skipped)}` : example.id;
  dataset.isPrepared = true;
}

function orders(dataset, metric, shown) {
  const scores = (example) => shown.map(({ place }) => example.scores[metric][place]).filter((score) => score !== null);
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const gap = (values) => (values.length ? Math.max(...values) - Math.min(...values) : NaN);
  const byScore = [
    ["lowest", "lowest score first", (example) => mean(scores(example))],
    ["highest", "highest score first", (example) => -mean(scores(example))],
  ];
  if (shown.length > 1) byScore.unshift(["gap", "largest gap between the methods", (example) => -gap(scores(example))]);
  const asInData = ["data", "as in the data", () => 0];
  return !dataset.metrics.length ? [asInData] : shown.length > 1 ? [...byScore, asInData] : [asInData, ...byScore];
}

function matching(dataset, query, keyOf) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (example) => {
    const gold = example.references ?? example.gold?.map((phrase) => phrase.text) ?? [];
    example.searched ??= [example.id, example.text, ...gold].join("\n").toLowerCase();
    return words.every((word) => example.searched.includes(word));
  };
  const closeness = ({ id }) => (!words.length ? 0 : id === query.trim() ? 2 : Number(id.toLowerCase().includes(words[0])));
  return (words.length ? dataset.documents.filter(holds) : dataset.documents)
    .map((example) => ({ example, closeness: closeness(example), key: keyOf(example) }))
    .sort((x, y) => y.closeness - x.closeness || isNaN(x.key) - isNaN(y.key) || x.key - y.key || 0)
    .map(({ example }) => example);
}

function about({ documents, size, isSample, holds, task }) {
  const held = counted(documents.length, "document");
  const sentences = [];
  if (documents.length === size) sentences.push(`This page holds all ${held}.`);
  else if (isSample) sentences.push(`The set is too large for one page, which holds ${held} of ${size.toLocaleString("en")}, drawn at random.`);
  else sentences.push(`The run's folder kept ${held} of ${size.toLocaleString("en")}, on which the methods differ most. They are not a fair sample.`);
  if (documents.length < size) sentences.push("The others can't be found here. The tables count them all, and the folder's predictions/ has every answer.");
  if (holds === "phrases" && task === "keyphrases") sentences.push("The texts are left out (report.text=phrases).");
  else if (holds !== true) sentences.push(`The texts, the gold and the answers are left out (report.text=${holds}).`);
  return sentences.join(" ");
}

function answerCard(dataset, example, metric, method, panel, isTagged) {
  const raw = example.raw?.[method.place];
  const tag = isTagged && element("span", { className: "tag" }, method.tag);
  const score = element("span", { className: "score" }, scoreText(dataset, example, metric, method));
  return element(
    "section",
    { className: "answer" },
    element("h4", {}, tag, isolated(method.label), " ", score),
    method.seed !== null && element("small", {}, `Seed ${method.seed}`),
    panel && (panel.answerOf(method) ?? element("p", {}, "The run's folder has no answer.")),
    raw && element("details", {}, element("summary", {}, "Raw answer"), element("pre", { dir: "auto" }, String(raw))),
  );
}

function showDocument(dataset, example, metric, shown) {
  if (!example) return byId("document").replaceChildren(element("p", {}, "No document is found."));
  const describe = example.views ? phrasePanel : example.summaries && summaryPanel;
  const panel = describe?.(dataset, example, metric, shown);
  const isTagged = shown.length > 1 && shown.length <= MOST_TAGS;
  const text = example.text && [
    element("p", { id: "text", dir: "auto", lang: dataset.language, tabIndex: 0 }, markedText([...example.text], panel.spans)),
    panel.key,
    example.isCut && element("p", {}, "The run's folder kept only the opening of this text."),
  ];
  const cards = shown.map((method) => answerCard(dataset, example, metric, method, panel, isTagged));
  const gold = panel?.gold && element("section", { id: "gold" }, panel.gold);
  const heading = element("h3", { id: "document-id" }, isolated(example.id));
  byId("document").replaceChildren(element("div", {}, heading, text, element("div", { className: "answers" }, gold, cards)));
}

function listDocuments(dataset, found, chosen, metric, shown) {
  const items = found.slice(0, listed).map((example) => {
    const scores = shown.slice(0, MOST_TAGS).map((method) => {
      const score = scoreText(dataset, example, metric, method);
      return score && (shown.length > 1 ? `${method.tag} ${score}` : score);
    });
    const link = element(
      "a",
      { href: addressWith({ at: "explorer", data: dataset.name, doc: example.id }), title: example.id },
      isolated(example.shortId),
      element("small", {}, scores.filter(Boolean).join(" · ")),
      element("small", { className: "opening", dir: "auto" }, example.text?.slice(0, 80)),
    );
    link.ariaCurrent = example === chosen ? "true" : null;
    link.dataset.id = example.id;
    return element("li", {}, link);
  });
  const focused = document.activeElement.dataset.id;
  byId("documents").replaceChildren(...items);
  all("#documents a").find((link) => link.dataset.id === focused)?.focus({ preventScroll: true });
  byId("found").textContent = counted(found.length, "document");
  byId("more").hidden = found.length <= listed;
}

function listMethods(dataset, shown) {
  if (current?.dataset !== dataset) {
    const boxes = dataset.methods.map(({ name, label, tag, failure }) =>
      element(
        "label",
        { title: failure ?? "" },
        element("input", { type: "checkbox", value: name, disabled: failure !== null, autocomplete: "off" }),
        element("span", { className: "tag" }, tag),
        isolated(label),
        failure !== null && " (failed)",
      ),
    );
    byId("methods").replaceChildren(...boxes);
  }
  for (const box of all("#methods input")) box.checked = shown.some((method) => method.name === box.value);
  byId("choice").hidden = dataset.methods.length < 2;
}

async function showExplorer(state) {
  const menu = byId("dataset");
  const number = Math.max(0, [...menu.options].findIndex((option) => option.value === state.get("data")));
  byId("explorer").ariaBusy = "true";
  const dataset = await unpack(all(".explorer-data")[number]);
  if (String(state) !== String(address())) return; // a later change has overtaken this one
  if (!dataset.isPrepared) prepare(dataset);

  const working = (methods) => methods.filter((method) => method.failure === null);
  const wanted = working(dataset.methods).filter((method) => state.getAll("show").includes(method.name));
  const shown = wanted.length ? wanted : working(bestTwo(dataset));
  const metric = Math.max(0, dataset.metrics.findIndex((each) => each.name === state.get("metric")));
  const choices = orders(dataset, metric, shown);
  const [order, , keyOf] = choices.find(([name]) => name === state.get("order")) ?? choices[0];
  const query = state.get("find") ?? "";
  const found = matching(dataset, query, keyOf);
  const example = dataset.documents.find((each) => each.id === state.get("doc")) ?? found[0];

  menu.selectedIndex = number;
  fillMenu(byId("metric"), dataset.metrics.map((each) => [each.name, each.label]), dataset.metrics[metric]?.name);
  byId("metric").parentElement.hidden = !dataset.metrics.length;
  fillMenu(byId("order"), choices, order);
  if (byId("search").value !== query) byId("search").value = query;
  const isLost = state.has("doc") && example?.id !== state.get("doc");
  byId("about").textContent = about(dataset) + (isLost ? ` It has no document ${state.get("doc")}.` : "");
  listMethods(dataset, shown);
  listDocuments(dataset, found, example, metric, shown);
  showDocument(dataset, example, metric, shown);
  current = { dataset, example };
  byId("explorer").ariaBusy = "false";
}

// The document on show stays, unless the change is one that picks another.
function explore(changes, options) {
  return go({ at: "explorer", data: byId("dataset").value, doc: current?.example?.id, ...changes }, options);
}

if (byId("explorer")) {
  views.push(showExplorer);
  const on = (id, event, act) => byId(id).addEventListener(event, act);
  on("dataset", "change", () => explore({ doc: null, find: null }));
  on("metric", "change", ({ target }) => explore({ metric: target.value }));
  on("order", "change", ({ target }) => explore({ order: target.value, doc: null }));
  on("search", "input", ({ target }) => explore({ find: target.value || null, doc: null }, { replace: true }));
  on("methods", "change", () => explore({ show: all("#methods :checked").map((box) => box.value) }));
  on("all-methods", "click", () => explore({ show: all("#methods input:enabled").map((box) => box.value) }));
  on("best-methods", "click", () => explore({ show: null }));
  on("more", "click", () => {
    listed += 5 * PAGE;
    draw();
  });
  on("documents", "click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    explore({ doc: link.dataset.id }).then(() => byId("document-id").scrollIntoView({ block: "nearest" }));
  });
}
