// Keeps the page in step with the server, which renders all of it. A part marked data-live is redrawn when the plan
// changes, and all of <main> after an action.
"use strict";

const POLL_MS = { busy: 150, idle: 2000 };
let latestLoad = 0;
let loading = 0;
let nextPoll;

function byId(id) {
  return document.getElementById(id);
}

// Redraw from an address. A slow answer never replaces a later one.
async function load(address, { whole }) {
  const turn = ++latestLoad;
  loading++;
  try {
    const fresh = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (turn !== latestLoad) return;
    const main = byId("main");
    const freshMain = fresh.getElementById("main");
    if (!freshMain) throw new Error("not a page");
    if (whole || main.matches("[data-live]") || freshMain.matches("[data-live]")) {
      document.title = fresh.title;
      byId("top").replaceWith(fresh.getElementById("top"));
      swap(main, freshMain);
    } else {
      main.dataset.stamp = freshMain.dataset.stamp;
      for (const part of main.querySelectorAll("[data-live]:not([data-edited])")) swap(part, fresh.getElementById(part.id));
    }
    drawCharts();
  } finally {
    loading--;
  }
}

// Charts, open sections, the focus and what is marked data-keep, such as an open file chooser, outlast a redraw.
function swap(old, fresh) {
  if (!fresh) return;
  const focused = document.activeElement.id;
  for (const section of fresh.querySelectorAll("details[id]")) section.open = byId(section.id)?.open ?? section.open;
  for (const part of fresh.querySelectorAll("[data-chart], [data-keep]")) {
    const kept = byId(part.id);
    if (kept) {
      Object.assign(kept.dataset, part.dataset);
      part.replaceWith(kept);
    }
  }
  old.replaceWith(fresh);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

async function poll() {
  clearTimeout(nextPoll);
  let pace = POLL_MS.idle;
  try {
    const { stamp, bar } = await (await fetch(document.body.dataset.status)).json();
    const status = byId("status");
    if (status.dataset.bar !== bar) status.innerHTML = status.dataset.bar = bar;
    if (stamp !== byId("main").dataset.stamp && !loading) await load(location.href, { whole: false });
    if (stamp.endsWith("busy") || stamp !== byId("main").dataset.stamp) pace = POLL_MS.busy;
  } catch {
    const status = byId("status");
    status.textContent = status.dataset.bar = document.body.dataset.lost;
  }
  clearTimeout(nextPoll);
  nextPoll = setTimeout(poll, pace);
}

async function show(address, options = { whole: true }) {
  const target = new URL(address, location.href);
  const elsewhere = target.pathname !== location.pathname;
  if (target.href !== location.href) history[options.whole ? "pushState" : "replaceState"](null, "", target);
  await load(target, options);
  if (elsewhere) scrollTo(0, 0);
  poll();
}

addEventListener("popstate", () => show(location.href));
addEventListener("DOMContentLoaded", () => {
  drawCharts();
  poll();
});
