// Puts an excerpt under each hit that Sphinx's search lists.

function addExcerpt(hit, words) {
  const link = hit.querySelector("a");
  const [path, anchor] = link.getAttribute("href").split("#");
  const page = EXCERPTS[path.replace(/\.html$/, "")];
  if (!page || hit.querySelector(":scope > span")) return; // a function's hit has a description already
  const matches = (text) => words.filter((word) => text.toLowerCase().includes(word)).length;
  const best = page.prose.reduce((best, text) => (matches(text) > matches(best) ? text : best), page.prose[0] ?? "");
  const [name, text] = page.named[anchor] ?? [null, best];
  if (name) link.prepend(`${name} · `);
  hit.append(Object.assign(document.createElement("p"), { className: "context", textContent: text }));
  hit.classList.add("mathjax_process");
  MathJax.startup.promise.then(() => MathJax.typesetPromise([hit]));
}

new MutationObserver((changes) => {
  const words = [...Search._parseQuery(new URLSearchParams(location.search).get("q") ?? "")[1]];
  for (const node of changes.flatMap((change) => [...change.addedNodes])) {
    if (node.matches?.("ul.search > li")) addExcerpt(node, words);
  }
}).observe(document.getElementById("search-results"), { childList: true, subtree: true });
