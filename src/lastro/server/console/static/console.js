// What script adds to pages that already work without it. It only ever inserts HTML that the server rendered.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** A page's part, or null where it has none, as when the session has ended. */
async function partOf(address, selector) {
  const reply = await fetch(address, { headers: { Accept: "text/html" } });
  return one(selector, new DOMParser().parseFromString(await reply.text(), "text/html"));
}

// Evidence

let lastAsked;

async function openInDrawer(link) {
  const drawer = one("#drawer");
  lastAsked = link;
  link.ariaBusy = "true";
  const evidence = await partOf(link.href, "[data-evidence]").catch(() => null);
  link.ariaBusy = null;
  if (lastAsked !== link) return;
  if (!evidence) return location.assign(link.href);
  drawer.lastElementChild.replaceChildren(evidence);
  if (drawer.open) one("button", drawer).focus();
  else drawer.showModal();
  one("[data-cited]", drawer)?.scrollIntoView({ block: "center" });
}

async function includeExcerpts() {
  for (const place of all("[data-include]")) {
    place.ariaBusy = "true";
    const excerpt = await partOf(place.dataset.include, "[data-excerpt]").catch(() => null);
    if (excerpt) place.replaceChildren(...excerpt.children);
    place.ariaBusy = null;
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-drawer]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    openInDrawer(link);
  }
  if (event.target.id === "drawer" && event.clientX < event.target.offsetLeft) event.target.close();
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
});

// A case that is under way

/** Whether replacing the page would take something from under the reader's hands. */
const isInUse = () => one("main :is(.menu[open], form[aria-busy], [data-edited])") || one("#drawer").open;

async function follow() {
  for (let wait = 300; one("[data-seen]"); wait = Math.min(wait * 1.5, 5000)) {
    await pause(wait);
    if (document.hidden || isInUse()) continue;
    const address = new URL(location);
    address.searchParams.set("seen", one("[data-seen]").dataset.seen);
    const fresh = await partOf(address, "main.page:has(.tabs)").catch(() => null);
    if (!fresh || isInUse()) continue;
    const focused = one("main a:focus")?.getAttribute("href");
    one("main").replaceChildren(...fresh.children);
    all("main a").find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
    wait = 400;
  }
}

// Forms

function countTicks() {
  const ticks = all(".queue [name=review]");
  const count = ticks.filter((tick) => tick.checked).length;
  const button = one("[data-together]");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  button.textContent = count ? `${button.dataset.label} (${count})` : button.dataset.label;
  button.disabled = !count;
  one("[data-all]").checked = count > 0 && count === ticks.length;
}

document.addEventListener("input", ({ target }) => target.form?.toggleAttribute("data-edited", true));

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) for (const tick of all(".queue [name=review]")) tick.checked = target.checked;
  if (target.matches("[data-keys]")) localStorage.keys = target.checked ? "on" : "off";
  if (target.matches("form[data-auto] :is(select, [type=checkbox], [type=radio])")) target.form.requestSubmit();
  countTicks();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 10_000); // a form that downloads a file never leaves the page
});

addEventListener("pageshow", () => {
  for (const form of all("form[aria-busy]")) form.ariaBusy = null;
  countTicks();
});

// Keys

const current = () => one(".queue li:has([aria-current])");
const visit = (item) => item && one("a", item).click();

const KEYS = {
  j: () => visit(current() ? current().nextElementSibling : one(".queue li")),
  k: () => visit(current()?.previousElementSibling),
  x: () => current()?.querySelector("input")?.click(),
  e: () => one(".evidence a[data-drawer]")?.click(),
};

function choose(number) {
  const choice = all(".decision [name=choice]:enabled")[number - 1];
  if (!choice) return;
  choice.click();
  one(choice.matches("[data-answered]") ? ".answer :is(input, select, textarea):not([type=hidden])" : "[name=reason]")?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (key === "Escape") for (const menu of all(".menu[open]")) menu.open = false;
  if (!one(".inbox") || one("#drawer").open) return;
  if (key === "Escape" && isTyping) return target.blur();
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) return one(".decision:has(button)")?.requestSubmit();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || localStorage.keys === "off") return;
  const action = /^[1-9]$/.test(key) ? () => choose(Number(key)) : KEYS[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

for (const element of all("[data-scripted]")) element.hidden = false;
for (const setting of all("[data-keys]")) setting.checked = localStorage.keys !== "off";
const queue = one(".queue ol");
if (queue && current()) queue.scrollTop = current().offsetTop - queue.offsetTop - queue.clientHeight / 3;
one("[data-evidence] [data-cited]")?.scrollIntoView({ block: "center" });
includeExcerpts();
follow();

// Tables

/** On a phone, a table of many columns becomes a card for each row. Without script it scrolls. */
for (const table of all(":not(.cases) > .table > table")) {
  const names = all(":scope > thead th", table).map((header) => header.textContent);
  if (names.length < 4) continue;
  table.classList.add("stacked");
  for (const row of table.tBodies[0].rows) [...row.cells].forEach((cell, at) => (cell.dataset.label = names[at]));
}
