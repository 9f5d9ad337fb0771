// The p-values of one column's pairs.

const MOST_PAIRS = 45; // past this, the table opens with the best method's alone

async function showPairs(state) {
  const columns = await unpack(byId("tests-data"));
  const { name, methods, tests } = columns.find((each) => each.name === state.get("column")) ?? columns[0];
  const usual = tests.length > MOST_PAIRS ? methods[tests[0][0]] : "";
  const chosen = ["", ...methods].includes(state.get("tested")) ? state.get("tested") : usual;
  fillMenu(byId("tested-column"), columns.map((each) => [each.name, each.name]), name);
  fillMenu(byId("tested-method"), [["", "all pairs"], ...methods.map((method) => [method, method])], chosen);
  const rows = tests
    .filter(([one, other]) => !chosen || [methods[one], methods[other]].includes(chosen))
    .map(([one, other, difference, p, corrected, isSignificant]) =>
      element(
        "tr",
        {},
        element("th", { className: "name" }, isolated(methods[one]), " − ", isolated(methods[other])),
        [difference, p, corrected, isSignificant ? "yes" : "no"].map((text) => element("td", {}, text)),
      ),
    );
  byId("pairs").tBodies[0].replaceChildren(...rows);
}

if (byId("tests")) {
  views.push(showPairs);
  byId("tested-column").addEventListener("change", ({ target }) => go({ at: "tests", column: target.value }));
  byId("tested-method").addEventListener("change", ({ target }) => go({ at: "tests", tested: target.value }));
}
