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

const clip = (value, [least, most]) => Math.min(Math.max(value, least), most);
const softplus = (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

// Return one attribute's terms. A value is the number of a level, a quantity, or NaN if it is absent.
function termsOf(index, value) {
  const { rows, centre, range } = market.attributes[index];
  if (Number.isNaN(value)) return rows[0].map(() => 0);
  return range.length ? [(value - centre) * rows[0][0]] : rows[value];
}

function withinRange(index, value) {
  const { range } = market.attributes[index];
  return range.length ? clip(value, range) : value;
}

// Return the terms of a curve, an interaction or an absence, before they are weighted.
function refinementTerms({ kind, attributes, values, bends }, product) {
  const [first, second] = attributes.map((index) => withinRange(index, product[index]));
  if (kind === "absence") return [Number(Number.isNaN(first))];
  if (kind === "interaction") {
    const others = termsOf(attributes[1], second);
    return termsOf(attributes[0], first).flatMap((term) => others.map((other) => term * other));
  }
  if (Number.isNaN(first)) return bends[0];
  const above = Math.max(values.findIndex((value) => value >= first), 1);
  const part = (first - values[above - 1]) / (values[above] - values[above - 1]);
  return bends[above].map((bend, term) => part * bend + (1 - part) * bends[above - 1][term]);
}

function designRow(product) {
  const terms = [
    ...product.flatMap((value, index) => termsOf(index, value)),
    ...market.refinements.flatMap((refinement) =>
      refinementTerms(refinement, product).map((term) => refinement.weight * term),
    ),
  ];
  return market.hasOptOut ? [...terms, 0] : terms;
}

// Return the price's coefficient for a buyer's latent value, as fitting/one_sign.py does.
function negative(latent) {
  const { size, knee, stretch } = market.oneSign;
  return (-size * softplus(knee - stretch * (latent + 1))) / softplus(knee);
}

// Return the logit shares, averaged over the buyers. Replicate 0 is the estimate itself.
function meanShares(design, replicate, draws) {
  const [mean, root] = [market.means[replicate], market.roots[replicate]];
  const means = design.map((row) => dot(row, mean));
  const slopes = design.map((row) => root.map((line) => dot(row, line)));
  const byExcess = design.map((row) => dot(market.oneSign.direction, row));
  const shares = design.map(() => 0);
  for (const draw of draws) {
    const utilities = slopes.map((slope, index) => means[index] + dot(slope, draw));
    for (const term of market.oneSign.terms) {
      const latent = mean[term] + dot(root[term], draw);
      const excess = negative(latent) - latent;
      design.forEach((row, index) => (utilities[index] += byExcess[index] * excess));
    }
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
  findAll("#curve tbody tr").forEach((row) => {
    const price = Number(row.dataset.price);
    const repriced = products.map((values, number) =>
      values.map((value, index) => (number === varied && index === market.price ? price : value)),
    );
    const limits = market.pairings.filter(({ name }) => name === market.price);
    const wasShown = products.length && !limits.some((limit) => breaks(repriced[varied], limit));
    showShare(row, wasShown ? sharesOf(repriced)[varied] : null);
    if (products.length && !wasShown) findOne("small", row).textContent = "never shown";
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

// Return whether a product joins two features that the survey never showed together.
function breaks(product, { given, level, name, shown, may_lack: mayLack }) {
  const value = product[name];
  if (product[given] !== level) return false;
  if (Number.isNaN(value)) return !mayLack;
  if (!market.attributes[name].range.length) return !shown.includes(value);
  return !(value >= shown[0] && value <= shown[1]);
}

function isOutside(product) {
  const isBeyond = ({ range }, index) => product[index] < range[0] || product[index] > range[1];
  return market.attributes.some(isBeyond) || market.pairings.some((each) => breaks(product, each));
}

// An optional attribute may be left empty, or be 0 if the survey never showed that value.
function valueOf(field, index) {
  const { isOptional, range } = market.attributes[index];
  const value = parseFloat(field.value);
  return isOptional && value === 0 && (range[0] > 0 || range[1] < 0) ? NaN : value;
}

const isUsable = (value, index) => Number.isFinite(value) || market.attributes[index].isOptional;

function update() {
  const cards = findAll(".product");
  renumber(cards);
  const typed = cards.map((card) => findAll("select, input", card).map(valueOf));
  const products = typed.every((product) => product.every(isUsable)) ? typed : [];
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
