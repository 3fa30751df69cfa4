"use strict";
// The log stays data, and only a page of it is ever on screen. Text goes in as text, never as HTML.
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const entries = JSON.parse(byId("data").textContent).filter(Boolean).reverse();
let haystack = null;
let matches = entries;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function entryElement([id, time, gameTime, author, status, brief, working]) {
  const about = [id, time.replace("T", " "), gameTime, `entered by ${author}`].filter(Boolean);
  const parts = [element("p", "", brief)];
  if (working.length) parts.push(element("pre", "", working.join("\n")));
  return element("div", `entry ${status}`, ...parts, element("p", "quiet", about.join(" · ")));
}

function showMore() {
  const list = byId("entries");
  const shown = list.children.length;
  list.append(...matches.slice(shown, shown + PAGE).map(entryElement));
  byId("more").hidden = list.children.length >= matches.length;
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) haystack ??= entries.map((entry) => entry.flat().join(" ").toLowerCase());
  matches = entries.filter((_, index) => words.every((word) => haystack[index].includes(word)));
  const count = matches.length.toLocaleString("en");
  byId("found").textContent = `${count} ${matches.length === 1 ? "entry" : "entries"}, newest first`;
  byId("entries").replaceChildren();
  showMore();
}

byId("search").addEventListener("input", search);
byId("more").addEventListener("click", showMore);
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-find]");
  if (link) {
    byId("search").value = link.dataset.find;
    search();
  }
});
search();
