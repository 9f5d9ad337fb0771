// Sorting, copying and saving the tables.

const tables = all("table.scores");
const firstOrder = new Map(all("table.scores tbody").map((body) => [body, [...body.rows]]));

// Rows stay within their group, and cells without a number stay last.
function sortRows(body, place, direction) {
  const text = (row) => row.cells[place].firstChild?.textContent ?? "";
  const compare = (one, other) => {
    if (place === 0) return direction * text(one).localeCompare(text(other), undefined, { numeric: true });
    const [x, y] = [one, other].map((row) => parseFloat(text(row)));
    return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : direction * (x - y);
  };
  const rows = firstOrder.get(body).filter((row) => !row.matches(".group"));
  body.append(...(direction ? rows.sort(compare) : rows));
}

tables.forEach((table, number) => {
  const key = `sort${number}`;
  const headings = all("th[data-first]", table);
  let shown = null;
  views.push((state) => {
    if (state.get(key) === shown) return;
    shown = state.get(key);
    const [place, order] = (shown ?? "").split("-");
    const sorted = headings.find((heading) => String(heading.cellIndex) === place);
    for (const heading of headings) heading.ariaSort = heading === sorted ? order : null;
    for (const body of table.tBodies) sortRows(body, sorted?.cellIndex, !sorted ? 0 : order === "ascending" ? 1 : -1);
  });
  for (const heading of headings) {
    heading.firstChild.addEventListener("click", () => {
      const reversed = { ascending: "descending", descending: "ascending" }[heading.ariaSort];
      go({ [key]: `${heading.cellIndex}-${reversed ?? heading.dataset.first}` }, { replace: true });
    });
  }
});

// Draws each piece of text where the browser has laid it out.
function drawTable(pen, table) {
  const frame = table.getBoundingClientRect();
  const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    const box = range.getBoundingClientRect();
    const style = getComputedStyle(texts.currentNode.parentElement);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.fillStyle = style.color;
    pen.fillText(texts.currentNode.data.trim(), box.left - frame.left, box.top + box.height / 2 - frame.top);
  }
  pen.fillStyle = "#222";
  const tops = [...table.children].map((part) => part.getBoundingClientRect().top - frame.top);
  for (const top of [...tops, frame.height]) pen.fillRect(0, top - 1, frame.width, 1);
}

function picture(block) {
  const [margin, scale] = [12, 2];
  block.classList.add("unwrapped");
  const parts = all("table", block);
  const canvas = element("canvas", {
    width: scale * (Math.max(...parts.map((part) => part.offsetWidth)) + 2 * margin),
    height: scale * parts.reduce((height, part) => height + part.offsetHeight + margin, margin),
  });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white", textBaseline: "middle" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, scale * margin, scale * margin);
  for (const part of parts) {
    drawTable(pen, part);
    pen.translate(0, part.offsetHeight + margin);
  }
  block.classList.remove("unwrapped");
  return new Promise((resolve) => canvas.toBlob(resolve));
}

unpack(byId("exports-data")).then((exports) => {
  all(".table").forEach((block, number) => {
    const forms = exports[number];
    const say = (text) => (block.querySelector("output").value = text);
    block.querySelector(".actions").addEventListener("click", async ({ target }) => {
      const { copy, save } = target.dataset;
      if (save) {
        // Excel reads UTF-8 only after a byte-order mark.
        const content = save === "png" ? await picture(block) : new Blob([save === "csv" ? "\ufeff" : "", forms[save]]);
        element("a", { href: URL.createObjectURL(content), download: `${forms.name}.${save}` }).click();
      } else if (copy) {
        try {
          await navigator.clipboard.writeText(forms[copy]);
          say(`Copied as ${target.textContent}.`);
        } catch {
          say("The browser doesn't allow copying here. Save it instead.");
        }
      }
    });
  });
});

for (const figure of all("figure")) figure.querySelector("a").href = figure.querySelector("img").src;
