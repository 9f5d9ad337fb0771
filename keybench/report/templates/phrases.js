// A document's gold phrases, and each method's hits and misses. The scorer decided all of them.

const MOST_TAGS = 4; // past this many methods, a mark gives their number

const ABSENT_KINDS = {
  reordered: "absent: its words occur, but not in a row",
  mixed: "absent: only some of its words occur",
  unseen: "absent: none of its words occur",
};

function tagsOf(finders, shown) {
  if (shown.length === 1 || !finders.length) return "";
  return shown.length > MOST_TAGS ? `${finders.length}/${shown.length}` : finders.map((each) => each.tag).join("");
}

const shareOf = (finders, shown) => (!finders.length ? "by-none" : finders.length < shown.length ? "by-some" : "by-all");

// `characters` is the text as code points, which spans count. Where spans overlap, the shortest gives the colour.
function markedText(characters, spans) {
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((x, y) => x - y);
  const waiting = [...spans].sort((x, y) => y.start - x.start);
  let open = [];
  return cuts.slice(1).map((end, at) => {
    const text = characters.slice(cuts[at], end).join("");
    open = open.filter((span) => span.end >= end);
    while (waiting.at(-1)?.start < end) open.push(waiting.pop());
    if (!open.length) return text;
    open.sort((x, y) => x.end - x.start - (y.end - y.start));
    const mark = element("mark", { className: open[0].share, title: open.map((span) => span.title).join("\n") }, text);
    const tags = open.filter((span) => span.end === end && span.tags).map((span) => span.tags);
    mark.dataset.tags = [...new Set(tags)].join(" ");
    return mark;
  });
}

function markKey(shown, verb, others) {
  const shares = shown.length > 1 ? [["by-all", `${verb} by all`], ["by-some", `${verb} by some`]] : [["by-all", verb]];
  const marks = [...shares, ...others].map(([className, text]) => element("span", { className }, text));
  return element("p", { className: "key" }, marks);
}

function goldPhrases(example, view, cutoff, shown) {
  const finds = ({ place }, number) => Object.entries(view.hits[place]).some(([at, hit]) => hit === number && at < cutoff);
  return example.gold.map((phrase, number) => {
    const finders = shown.filter((method) => finds(method, number));
    const isCounted = view.counted[number];
    const found = shown.length === 1 ? "found" : `found by ${finders.map((method) => method.label).join(", ")}`;
    const isAbsent = phrase.kind in ABSENT_KINDS;
    const outcome = !isCounted ? "not counted by this metric" : finders.length ? found : isAbsent ? "" : "missed";
    const share = !isCounted ? "uncounted" : isAbsent && !finders.length ? "absent" : shareOf(finders, shown);
    const status = [outcome, ABSENT_KINDS[phrase.kind]].filter(Boolean).join("; ");
    return { ...phrase, share, status, tags: tagsOf(finders, shown), title: `${phrase.text}: ${status}` };
  });
}

function phrasePanel(dataset, example, metric, shown) {
  const [part, cutoff] = example.cutoffs[metric];
  const view = example.views[part];
  const gold = goldPhrases(example, view, cutoff, shown);
  const spans = gold.flatMap((phrase) => phrase.spans.map(([start, end]) => ({ ...phrase, start, end })));
  const items = gold.map(({ share, text, status }) =>
    element("li", {}, element("bdi", { className: share }, text), " ", element("small", {}, status)),
  );
  const answerOf = ({ place }) => {
    const ranked = view.lists[place]?.slice(0, cutoff).map((phrase, at) => {
      const className = !gold.length ? "" : at in view.hits[place] ? "hit" : "miss";
      return element("li", { className }, isolated(example.phrases[phrase]));
    });
    return ranked && (ranked.length ? element("ol", {}, ranked) : element("p", {}, "No phrase that this metric looks at."));
  };
  const isAside = dataset.metrics[metric]?.countsMatches === false;
  const aside = isAside && element("small", {}, "The marks show which phrases match the gold. This metric counts something else.");
  return {
    spans,
    key: gold.length && markKey(shown, "gold, found", [["by-none", "gold, missed"]]),
    gold: gold.length && [element("h4", {}, "Gold"), element("ul", {}, items), aside],
    answerOf,
  };
}
