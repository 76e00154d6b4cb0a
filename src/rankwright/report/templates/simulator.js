// The market simulator. It does what survey/products/market.py does, on the same numbers.
"use strict";

const market = JSON.parse(document.getElementById("market").textContent);
const simulator = document.getElementById("simulator");
const findOne = (selector, within = simulator) => within.querySelector(selector);
const findAll = (selector, within = simulator) => [...within.querySelectorAll(selector)];
const percent = (share) => `${Math.round(100 * share)}%`;
const logit = (share) => Math.log(Math.max(share, 1e-9) / Math.max(1 - share, 1e-9));
const expit = (odds) => 1 / (1 + Math.exp(-odds));

function dot(first, second) {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}

// Return a product's terms. Each of its values is the number of a level, or a quantity.
function designRow(values) {
  const terms = market.attributes.flatMap(({ rows, centre, range }, index) =>
    range.length ? [(values[index] - centre) * rows[0][0]] : rows[values[index]],
  );
  return market.hasOptOut ? [...terms, 0] : terms;
}

// Return the logit shares, averaged over the buyers. Replicate 0 is the estimate itself.
function meanShares(design, replicate, draws) {
  const root = market.roots[replicate];
  const means = design.map((row) => dot(row, market.means[replicate]));
  const slopes = design.map((row) => root.map((line) => dot(row, line)));
  const shares = design.map(() => 0);
  for (const draw of draws) {
    const utilities = slopes.map((slope, index) => means[index] + dot(slope, draw));
    const most = Math.max(...utilities);
    const worths = utilities.map((utility) => Math.exp(utility - most));
    const total = worths.reduce((sum, worth) => sum + worth) * draws.length;
    worths.forEach((worth, index) => (shares[index] += worth / total));
  }
  return shares;
}

// Return each product's share, with a 95% interval from the spread of the replicates.
function sharesOf(products) {
  const design = products.map(designRow);
  if (market.hasOptOut) design.push([...design[0].slice(1).fill(0), 1]);
  const fewerDraws = market.draws.slice(0, market.drawsForErrors);
  const [estimate, ...replicates] = market.means.map((_, replicate) =>
    meanShares(design, replicate, fewerDraws).map(logit),
  );
  return meanShares(design, 0, market.draws).map((share, index) => {
    const changes = replicates.map((replicate) => replicate[index] - estimate[index]);
    const margin = 1.96 * Math.sqrt(dot(changes, changes) / changes.length);
    return { share, low: expit(logit(share) - margin), high: expit(logit(share) + margin) };
  });
}

function showShare(element, result) {
  element.dataset.share = result ? result.share : "";
  findOne("b", element).textContent = result ? percent(result.share) : "?";
  findOne("small", element).textContent = result
    ? `${percent(result.low)} to ${percent(result.high)}`
    : "";
  findOne(".bar", element).style.width = result ? `${100 * result.share}%` : "0";
}

function showCurve(products, varied) {
  const [least, most] = market.attributes[market.price].range;
  findAll("#curve tbody tr").forEach((row, step) => {
    const price = least + (step * (most - least)) / (market.curvePoints - 1);
    const repriced = products.map((values, number) =>
      values.map((value, index) => (number === varied && index === market.price ? price : value)),
    );
    showShare(row, products.length ? sharesOf(repriced)[varied] : null);
  });
}

// Name each card after its position, and update the list of products for the price curve.
function renumber(cards) {
  cards.forEach((card, index) => {
    findOne("h4 span", card).textContent = `Product ${index + 1}`;
    findOne(".remove", card).hidden = cards.length + market.hasOptOut <= 2;
  });
  findOne("#add").hidden = cards.length >= market.mostProducts;
  const list = findOne("#varied");
  if (!list || list.length === cards.length) return;
  const chosen = Math.min(list.selectedIndex, cards.length - 1);
  list.replaceChildren(...cards.map((_, index) => new Option(`Product ${index + 1}`)));
  list.selectedIndex = chosen;
}

function isOutside(values) {
  return market.attributes.some(
    ({ range }, index) => values[index] < range[0] || values[index] > range[1],
  );
}

function update() {
  const cards = findAll(".product");
  renumber(cards);
  const typed = cards.map((card) =>
    findAll("select, input", card).map(({ value }) => parseFloat(value)),
  );
  const products = typed.flat().every(Number.isFinite) ? typed : [];
  const shares = products.length ? sharesOf(products) : [];
  findAll(".cards .share").forEach((element, index) => showShare(element, shares[index]));
  findOne("#outside").hidden = !products.some(isOutside);
  if (market.price !== null) showCurve(products, findOne("#varied").selectedIndex);
}

function addProduct() {
  const last = findAll(".product").at(-1);
  const copy = last.cloneNode(true);
  const originals = findAll("select", last);
  findAll("select", copy).forEach((list, index) => (list.value = originals[index].value));
  last.after(copy);
}

simulator.addEventListener("input", update);
simulator.addEventListener("change", update);
simulator.addEventListener("click", ({ target }) => {
  if (target.matches("#add")) addProduct();
  if (target.matches(".remove")) target.closest(".product").remove();
  if (target.matches("button")) update();
});
findAll("[disabled]").forEach((control) => (control.disabled = false));
update();
