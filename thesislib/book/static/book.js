// The ledger's filters, the figures' sliders and zoom, and what the theme leaves undone.

function addFilters(ledger) {
  const headings = [...ledger.querySelectorAll("thead th")].map((cell) => cell.textContent.trim());
  const rows = [...ledger.querySelectorAll("tbody tr")];
  const bar = Object.assign(document.createElement("div"), { className: "filters" });
  const query = new URLSearchParams(location.search);
  const count = document.createElement("output");
  const filters = ["Chapter", "Level", "Verdict"].map((heading) => {
    const valueOf = (row) => row.cells[headings.indexOf(heading)].textContent.trim();
    const select = Object.assign(document.createElement("select"), { name: heading.toLowerCase() });
    select.append(new Option("all", ""), ...[...new Set(rows.map(valueOf))].sort().map((value) => new Option(value)));
    select.value = query.get(select.name) ?? "";
    if (select.selectedIndex < 0) select.value = "";
    const label = document.createElement("label");
    label.append(heading, select);
    bar.append(label);
    return (row) => !select.value || valueOf(row) === select.value;
  });
  const apply = () => {
    for (const row of rows) row.hidden = !filters.every((keeps) => keeps(row));
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} statements`;
  };
  bar.append(count);
  bar.addEventListener("change", ({ target }) => {
    target.value ? query.set(target.name, target.value) : query.delete(target.name);
    history.replaceState(null, "", Object.assign(new URL(location), { search: query }));
    apply();
  });
  addEventListener("pageshow", apply); // after Back, the browser restores the menus late
  ledger.prepend(bar);
  apply();
}

function connectSlider(slider) {
  const frames = JSON.parse(slider.dataset.frames);
  const figure = document.getElementById(slider.dataset.figure);
  const input = slider.querySelector("input");
  const apply = () => {
    const frame = frames[input.value];
    figure.querySelector("img").src = `data:image/png;base64,${frame.png}`;
    slider.querySelector("output").value = frame.value;
    input.setAttribute("aria-valuetext", frame.value);
  };
  figure.querySelector("figcaption").before(slider);
  input.addEventListener("input", apply);
  addEventListener("pageshow", apply); // after Back, the browser restores the thumb late
  apply();
}

function addZoom(image) {
  const button = Object.assign(document.createElement("button"), { className: "zoom", ariaPressed: "false" });
  image.replaceWith(button);
  button.append(image);
  button.addEventListener("click", ({ offsetX }) => {
    const share = offsetX / image.width;
    button.ariaPressed = String(button.ariaPressed === "false");
    button.scrollLeft = share * image.width - button.clientWidth / 2;
  });
}

// From disk, a browser shows a notebook's JSON where it would save it. The notebook's script calls this.
function saveFile(download, text) {
  Object.assign(document.createElement("a"), { download, href: URL.createObjectURL(new Blob([text])) }).click();
}

function connectDownload(link) {
  link.download = "";
  if (location.protocol !== "file:") return;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
  });
}

// MathJax breaks lines once, but a phone may be turned.
function rebreakOnResize() {
  let [width, timer] = [innerWidth];
  addEventListener("resize", () => {
    if (innerWidth === width) return;
    width = innerWidth;
    clearTimeout(timer);
    timer = setTimeout(() => MathJax.startup.document.rerenderPromise(MathJax._.core.MathItem.STATE.METRICS), 300);
  });
}

function printInLightColours() {
  const { dataset } = document.documentElement;
  addEventListener("beforeprint", () => {
    const { theme } = dataset;
    dataset.theme = "light";
    addEventListener("afterprint", () => (dataset.theme = theme), { once: true });
  });
}

rebreakOnResize();
printInLightColours();
addEventListener("click", ({ target }) => target.closest("dialog a[href]")?.closest("dialog").close());
document.querySelectorAll("figure > img").forEach(addZoom);
document.querySelectorAll(".btn-download-source-button[href$='.ipynb']").forEach(connectDownload);
// A badge leads into a fold, which not every browser opens by itself.
function openFoldAtTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const fold = target?.closest("details");
  if (!fold) return;
  fold.open = true;
  target.scrollIntoView();
}

addEventListener("hashchange", openFoldAtTarget);
openFoldAtTarget();
document.querySelectorAll(".ledger.filterable").forEach(addFilters);
document.querySelectorAll(".slider").forEach(connectSlider);
