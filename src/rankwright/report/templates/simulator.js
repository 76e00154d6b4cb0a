// The market simulator. It does what survey/products/market.py does, on the same numbers.
"use strict";

const market = JSON.parse(document.getElementById("market").textContent);
const simulator = document.getElementById("simulator");
const one = (selector, within = simulator) => within.querySelector(selector);
const all = (selector, within = simulator) => [...within.querySelectorAll(selector)];
const percent = (share) => `${Math.round(100 * share)}%`;
const logit = (share) => Math.log(Math.max(share, 1e-9) / Math.max(1 - share, 1e-9));
const expit = (odds) => 1 / (1 + Math.exp(-odds));

function dot(some, others) {
  let total = 0;
  for (let at = 0; at < some.length; at++) total += some[at] * others[at];
  return total;
}

// A value is a level's number, or a quantity.
function designRow(values) {
  const terms = market.attributes.flatMap(({ rows, centre, range }, at) =>
    range.length ? [(values[at] - centre) * rows[0][0]] : rows[values[at]],
  );
  return market.hasOptOut ? [...terms, 0] : terms;
}

function meanShares(design, replicate, draws) {
  const root = market.roots[replicate];
  const means = design.map((row) => dot(row, market.means[replicate]));
  const slopes = design.map((row) => root.map((line) => dot(row, line)));
  const shares = design.map(() => 0);
  for (const draw of draws) {
    const utilities = slopes.map((slope, at) => means[at] + dot(slope, draw));
    const most = Math.max(...utilities);
    const worths = utilities.map((utility) => Math.exp(utility - most));
    const total = worths.reduce((sum, worth) => sum + worth) * draws.length;
    worths.forEach((worth, at) => (shares[at] += worth / total));
  }
  return shares;
}

function sharesOf(products) {
  const design = products.map(designRow);
  if (market.hasOptOut) design.push([...design[0].slice(1).fill(0), 1]);
  const few = market.draws.slice(0, market.drawsForErrors);
  const [estimate, ...others] = market.means.map((_, at) => meanShares(design, at, few).map(logit));
  return meanShares(design, 0, market.draws).map((share, at) => {
    const changes = others.map((other) => other[at] - estimate[at]);
    const margin = 1.96 * Math.sqrt(dot(changes, changes) / changes.length);
    return { share, low: expit(logit(share) - margin), high: expit(logit(share) + margin) };
  });
}

function showShare(element, result) {
  element.dataset.share = result ? result.share : "";
  one("b", element).textContent = result ? percent(result.share) : "?";
  one("small", element).textContent = result
    ? `${percent(result.low)} to ${percent(result.high)}`
    : "";
  one(".bar", element).style.width = result ? `${100 * result.share}%` : "0";
}

function showCurve(products, varied) {
  const [least, most] = market.attributes[market.price].range;
  all("#curve tbody tr").forEach((row, step) => {
    const price = least + (step * (most - least)) / (market.curvePoints - 1);
    const repriced = products.map((values, number) =>
      values.map((value, at) => (number === varied && at === market.price ? price : value)),
    );
    showShare(row, products.length ? sharesOf(repriced)[varied] : null);
  });
}

// Each card is named by its place, and the list for the price curve follows.
function renumber(cards) {
  cards.forEach((card, at) => {
    one("h4 span", card).textContent = `Product ${at + 1}`;
    one(".remove", card).hidden = cards.length + market.hasOptOut <= 2;
  });
  one("#add").hidden = cards.length >= market.mostProducts;
  const list = one("#varied");
  if (!list || list.length === cards.length) return;
  const chosen = Math.min(list.selectedIndex, cards.length - 1);
  list.replaceChildren(...cards.map((_, at) => new Option(`Product ${at + 1}`)));
  list.selectedIndex = chosen;
}

function isOutside(values) {
  return market.attributes.some(({ range }, at) => values[at] < range[0] || values[at] > range[1]);
}

function update() {
  const cards = all(".product");
  renumber(cards);
  const typed = cards.map((card) => all("select, input", card).map(({ value }) => parseFloat(value)));
  const products = typed.flat().every(Number.isFinite) ? typed : [];
  const shares = products.length ? sharesOf(products) : [];
  all(".cards .share").forEach((element, at) => showShare(element, shares[at]));
  one("#outside").hidden = !products.some(isOutside);
  if (market.price !== null) showCurve(products, one("#varied").selectedIndex);
}

function addProduct() {
  const last = all(".product").at(-1);
  const copy = last.cloneNode(true);
  all("select", copy).forEach((list, at) => (list.value = all("select", last)[at].value));
  last.after(copy);
}

simulator.addEventListener("input", update);
simulator.addEventListener("change", update);
simulator.addEventListener("click", ({ target }) => {
  if (target.matches("#add")) addProduct();
  if (target.matches(".remove")) target.closest(".product").remove();
  if (target.matches("button")) update();
});
all("[disabled]").forEach((control) => (control.disabled = false));
update();
