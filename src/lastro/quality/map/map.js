// The page reads whole without this. It shows one view at a time, and what is chosen beside the drawing.
const map = document.querySelector(".map");
const panel = map.querySelector(".panel");
const shown = panel.querySelector("[aria-live]");
const everything = map.querySelector(".everything");
const all = (selector, within = map) => [...within.querySelectorAll(selector)];
const isLive = () => map.classList.contains("live");
const inDrawing = (id) => all(`.current svg a[href="#${id}"]:not(.label)`).find((each) => each.getClientRects().length);
let chosen = null;

function openView(view) {
  for (const each of all(".view")) each.classList.toggle("current", each === view);
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${view.id}` ? "true" : null;
}

function light(id) {
  const lines = all(".current .line").filter((line) => [idOf(line), ...line.dataset.ends.split(" ")].includes(id));
  const near = new Set([id, ...lines.flatMap((line) => [idOf(line), ...line.dataset.ends.split(" ")])]);
  for (const each of all("svg a")) {
    const ids = each.dataset.for?.trim().split(" ") ?? [idOf(each)];
    each.classList.toggle("chosen", ids.includes(id) || lines.includes(each));
    each.classList.toggle("far", id !== null && !ids.some((one) => near.has(one)));
  }
  // A line shares its trunk with others, and must be drawn over them.
  for (const line of lines) line.parentNode.querySelector(".label").before(line);
}

function choose(article) {
  chosen = article && (article.dataset.at ?? article.id);
  if (chosen && !inDrawing(chosen)) openView(document.getElementById(chosen).closest(".view"));
  shown.replaceChildren(...(article?.cloneNode(true).children ?? []));
  const title = shown.querySelector("h3, h4");
  if (title) title.ariaLevel = 2;
  panel.classList.toggle("open", Boolean(article));
  panel.scrollTop = 0;
  light(chosen);
}

const idOf = (link) => link.getAttribute("href").slice(1);

function go(id) {
  const target = document.getElementById(id);
  if (target?.matches(".view")) {
    openView(target);
    choose(null);
  } else if (target?.matches("article")) choose(target);
  else return false;
  return true;
}

function close() {
  const origin = chosen && inDrawing(chosen);
  const box = origin?.dataset.ends ? inDrawing(origin.dataset.ends.split(" ")[1]) : origin;
  choose(null);
  history.replaceState(null, "", `#${map.querySelector(".current").id}`);
  box?.focus();
}

map.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || !isLive() || event.ctrlKey || event.metaKey) return;
  const isDrawn = link.closest("svg");
  if (!go(idOf(link))) return;
  event.preventDefault();
  history.pushState(null, "", `#${idOf(link)}`);
  if (!chosen) return map.querySelector(".current h2").focus();
  if (!isDrawn) inDrawing(chosen)?.scrollIntoView({ block: "nearest" });
  const sameWay = link.rel && shown.querySelector(`[rel=${link.rel}]`);
  if (!isDrawn || !event.detail) (sameWay || panel).focus({ preventScroll: true });
});
map.addEventListener("keydown", (event) => event.key === "Escape" && chosen && close());
panel.querySelector(".close").addEventListener("click", close);
everything.addEventListener("click", () => {
  choose(null);
  everything.ariaPressed = String(!map.classList.toggle("live"));
});
addEventListener("popstate", () => isLive() && go(location.hash.slice(1) || "view-0"));

map.classList.add("scripted", "live");
go("view-0");
if (go(location.hash.slice(1)) && chosen) inDrawing(chosen)?.scrollIntoView({ block: "center" });
