// A document's references and summaries, with the words that they share and the sentences that were chosen.

const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]";
const WORD = new RegExp(`(${UNSPACED}|(?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])+)`, "u");
const SHORTEST_SENTENCE = 8; // characters; a shorter line would be found anywhere

// A word's stem, or null for a stop word or a lone letter, such as the s of a possessive.
function keyOf(dataset, word) {
  dataset.keys ??= new Map([...dataset.stems, ...dataset.stopWords.map((each) => [each, null])]);
  const folded = word.toLowerCase();
  return dataset.keys.has(folded) ? dataset.keys.get(folded) : /^[a-z]$/.test(folded) ? null : folded;
}

// Each of the text's stems, with a word that has it.
function keysOf(dataset, text) {
  const words = text.split(WORD).filter((_, at) => at % 2);
  return new Map(words.map((word) => [keyOf(dataset, word), word]).filter(([key]) => key !== null));
}

// `markOf` gives the properties of a key's mark, or nothing.
function markedWords(dataset, text, markOf) {
  return text.split(WORD).map((part, at) => {
    const key = at % 2 ? keyOf(dataset, part) : null;
    const properties = key !== null && markOf(key);
    return properties ? element("mark", properties, part) : part;
  });
}

// Finds a line in the text, whatever white space either has, as a span of code points.
function locator(text) {
  const places = [];
  let squeezed = "";
  [...text].forEach((character, place) => {
    if (/\s/.test(character)) return;
    squeezed += character;
    for (let unit = 0; unit < character.length; unit++) places.push(place);
  });
  return (line) => {
    const wanted = line.replace(/\s/g, "");
    const at = wanted.length < SHORTEST_SENTENCE ? -1 : squeezed.indexOf(wanted);
    return at < 0 ? null : { start: places[at], end: places[at + wanted.length - 1] + 1 };
  };
}

const linesOf = (summary) => summary.split("\n").filter((line) => line.trim());

function chosenSentences(example, shown) {
  const locate = locator(example.text);
  const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" });
  const spans = new Map();
  for (const method of shown) {
    for (const line of linesOf(example.summaries[method.place] ?? "")) {
      const whole = locate(line);
      for (const span of whole ? [whole] : [...sentences.segment(line)].map((each) => locate(each.segment))) {
        const key = span && `${span.start} ${span.end}`;
        if (key) spans.set(key, { ...span, finders: [...new Set([...(spans.get(key)?.finders ?? []), method])] });
      }
    }
  }
  return [...spans.values()].map(({ start, end, finders }) => ({
    start,
    end,
    share: shareOf(finders, shown),
    tags: tagsOf(finders, shown),
    title: `Chosen by ${finders.map((method) => method.label).join(", ")}`,
  }));
}

function summaryPanel(dataset, example, metric, shown) {
  const { references, summaries } = example;
  const wanted = keysOf(dataset, references.join(" "));
  const keys = new Map(shown.map((method) => [method, keysOf(dataset, summaries[method.place] ?? "")]));
  const lackOf = (key) => {
    const lacking = shown.filter((method) => !keys.get(method).has(key));
    const className = lacking.length < shown.length ? "lacking some" : "lacking";
    return lacking.length && { className, title: `Not in ${lacking.map((method) => method.label).join(", ")}` };
  };
  const items = references.map((text) => element("li", { dir: "auto" }, markedWords(dataset, text, lackOf)));
  const lacks = [["lacking", shown.length > 1 ? "in no summary" : "not in the summary"]];
  if (shown.length > 1) lacks.push(["lacking some", "missing from some"]);
  const key = [...lacks, ["shared", "in a summary and a reference"]];
  const sharing = (stem) => wanted.has(stem) && { className: "shared" };
  return {
    spans: chosenSentences(example, shown),
    key: markKey(shown, "chosen", []),
    gold: references.length && [
      element("h4", {}, "References"),
      element("ol", {}, items),
      element("p", { className: "key" }, key.map(([className, text]) => element("span", { className }, text))),
    ],
    answerOf(method) {
      const summary = summaries[method.place];
      if (summary === null) return null;
      const lacked = [...wanted].filter(([stem]) => !keys.get(method).has(stem)).map(([, word]) => word);
      return [
        ...linesOf(summary).map((line) => element("p", { className: "line", dir: "auto" }, markedWords(dataset, line, sharing))),
        lacked.length && element("p", { className: "lacks" }, element("small", {}, "Lacks: ", isolated(lacked.join(", ")))),
      ];
    },
  };
}
