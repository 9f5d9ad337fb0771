// Users' text enters the page only as text nodes. The address holds all state: a control changes it, and
// every view then draws itself from it, so that Back, a reload and a link all give the same page.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

// Isolated, so that right-to-left text doesn't reorder its neighbours.
const isolated = (text) => element("bdi", {}, text);

function fillMenu(menu, options, chosen) {
  menu.replaceChildren(...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

const unpacked = new Map();

function unpack(script) {
  if (!unpacked.has(script)) {
    const text = atob(script.textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    unpacked.set(script, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return unpacked.get(script);
}

const views = [];
const address = () => new URLSearchParams(location.hash.slice(1));
const draw = () => Promise.all(views.map((view) => view(address())));

function addressWith(changes) {
  const state = address();
  for (const [name, value] of Object.entries(changes)) {
    state.delete(name);
    for (const each of [value ?? []].flat()) state.append(name, each);
  }
  return `#${state}`;
}

function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressWith(changes));
  return draw();
}

const scrollToSection = () => byId(address().get("at"))?.scrollIntoView();

async function start() {
  for (const link of all("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      go({ at: link.hash.replace("#at=", "") }).then(scrollToSection);
    });
  }
  addEventListener("popstate", draw);
  addEventListener("pageshow", draw);
  await draw();
  if (scrollY === 0) scrollToSection();
}
