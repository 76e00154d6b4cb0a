// The simulator's fields, shares and charts. market.js has its arithmetic.

const simulator = document.getElementById("simulator");
const findOne = (selector, within = simulator) => within.querySelector(selector);
const findAll = (selector, within = simulator) => [...within.querySelectorAll(selector)];
const fieldsOf = (card) => findAll("select, input", card);
const nameOf = (card) => findOne("h4 span", card).textContent;
const percent = (share) => `${Math.round(100 * share)}%`;
const between = ({ low, high }) => `${percent(low)} to ${percent(high)}`;
const written = (number) => number.toLocaleString("en", { maximumSignificantDigits: 10 });
const fromTo = (ends) => [...new Set(ends.map(written))].join(" to ");
const blankCard = findOne(".product").cloneNode(true);
const blankCurve = findOne(".curve")?.cloneNode(true);
// Curves are slow, so they wait for a pause in the typing.
const PAUSE_MS = 150;
let curveTimer;

// An optional attribute may be left empty, or be 0 if the survey never showed that value.
function valueOf(field, index) {
  const { isOptional, range } = market.attributes[index];
  const value = parseFloat(field.value);
  return isOptional && value === 0 && (range[0] > 0 || range[1] < 0) ? NaN : value;
}

// Return why a field's value gives no share, or an empty text.
function faultOf(field, index) {
  const { isOptional, range, allowed } = market.attributes[index];
  const value = valueOf(field, index);
  if (!range.length || (value >= allowed[0] && value <= allowed[1])) return "";
  if (Number.isNaN(value) && isOptional && !field.validity.badInput) return "";
  return `Enter a number in the range that the survey showed, ${fromTo(range)}.`;
}

// Return why the share at a field's value is a guess, or an empty text.
function doubtOf(fields, index) {
  const product = fields.map(valueOf);
  const { range } = market.attributes[index];
  const guess = "so the shares are a guess.";
  if (product[index] < range[0] || product[index] > range[1])
    return `The survey showed only ${fromTo(range)}, ${guess}`;
  const broken = market.pairings.find((each) => each.name === index && breaks(product, each));
  if (!broken) return "";
  const other = fields[broken.given];
  const label = findOne("span", other.closest("label")).textContent;
  const given = `With ${label} “${other.selectedOptions?.[0].text ?? other.value}”`;
  const hasRange = fields[index].matches("input") && broken.shown.length;
  const shown = hasRange ? `showed only ${fromTo(broken.shown)}` : "never showed this";
  return `${given} the survey ${shown}, ${guess}`;
}

// Write each fault or doubt at its field, and return whether the card is free of faults.
function checkFields(card) {
  const fields = fieldsOf(card);
  const faults = fields.map(faultOf);
  fields.forEach((field, index) => {
    field.setAttribute("aria-invalid", Boolean(faults[index]));
    findOne(".message", field.closest("label")).textContent = faults[index] || doubtOf(fields, index);
  });
  return !faults.some(Boolean);
}

function showShares(results) {
  const wholes = wholePercentages(results.map(({ share }) => share));
  findAll(".cards .share").forEach((element, number) => {
    const result = results[number];
    element.dataset.share = result ? result.share : "";
    findOne("b", element).textContent = result ? `${wholes[number]}%` : "–";
    findOne("small", element).textContent = result ? between(result) : "Correct the marked field";
    findOne(".bar", element).style.width = result ? `${100 * result.share}%` : "0";
  });
}

function shape(tag, attributes) {
  const element = document.createElementNS(findOne("svg", blankCurve).namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Draw a curve into a chart of report/line_charts.py, whose axis of shares ends at `most`.
function drawCurve(svg, points, today, most) {
  const { left, right, top, bottom } = market.chart;
  const [first, last] = [market.curvePrices[0], market.curvePrices.at(-1)];
  const across = (price) => left + ((right - left) * (price - first)) / (last - first);
  const up = (share) => bottom + ((top - bottom) * share) / most;
  const along = (key) => points.map((point) => `${across(point.price)},${up(point[key])}`);
  const dotAt = ({ price, share }, more) =>
    shape("circle", { cx: across(price), cy: up(share), ...more });
  const line = shape("g", { class: "series-0" });
  line.append(
    shape("polygon", { points: [...along("low"), ...along("high").reverse()].join(" ") }),
    shape("polyline", { points: along("share").join(" ") }),
    ...points.map((point) => dotAt(point, { r: 2.5 })),
  );
  if (today.price >= first && today.price <= last) line.append(dotAt(today, { r: 5, class: "now" }));
  findOne("g", svg)?.remove();
  svg.append(line);
  const labels = findAll('text[text-anchor="end"]', svg);
  labels.forEach((label, step) => (label.textContent = percent((most * step) / (labels.length - 1))));
}

function listCurve(body, points) {
  body.replaceChildren();
  for (const point of points) {
    const row = body.insertRow();
    row.dataset.share = point.share;
    for (const text of [written(point.price), percent(point.share), between(point)])
      row.insertCell().textContent = text;
  }
}

function showCurves(offers, results, curves) {
  const highest = Math.max(...results.map(({ share }) => share), ...curves.flat().map(({ high }) => high));
  const most = market.axisEnds.find((end) => end >= highest) ?? 1;
  const opened = findAll(".curve:has(details[open]) figcaption b").map((title) => title.textContent);
  const figures = findAll(".product").map((card, number) => {
    const figure = blankCurve.cloneNode(true);
    const today = { price: offers[number].product[market.price], share: results[number].share };
    findOne("figcaption b", figure).textContent = nameOf(card);
    findOne("details", figure).open = opened.includes(nameOf(card));
    drawCurve(findOne("svg", figure), curves[number], today, most);
    listCurve(findOne("tbody", figure), curves[number]);
    figure.hidden = !curves[number].length;
    return figure;
  });
  findOne(".curves").replaceChildren(...figures);
  findOne(".curves").setAttribute("aria-busy", false);
}

// Work out one more curve. Between two of them the page answers to the user.
function continueCurves(offers, results, curves) {
  if (curves.length === offers.length) return showCurves(offers, results, curves);
  const more = [...curves, priceCurve(offers, curves.length)];
  curveTimer = setTimeout(continueCurves, 0, offers, results, more);
}

function updateCurves(offers, results) {
  clearTimeout(curveTimer);
  findOne(".curves").setAttribute("aria-busy", Boolean(offers.length));
  if (!offers.length) findOne(".curves").replaceChildren();
  else curveTimer = setTimeout(continueCurves, PAUSE_MS, offers, results.slice(0, offers.length), []);
}

function update() {
  const cards = findAll(".product");
  for (const button of findAll(".remove")) button.hidden = cards.length + market.hasOptOut <= 2;
  findOne("#add").hidden = cards.length >= market.mostProducts;
  const isUsable = cards.map(checkFields).every(Boolean);
  const offers = isUsable ? cards.map((card) => offerOf(fieldsOf(card).map(valueOf))) : [];
  const results = isUsable ? [...[...offers, ...optOut].keys()].map(sharesAmong(offers)) : [];
  showShares(results);
  if (blankCurve) updateCurves(offers, results);
  const entries = findAll(".product").map(entryOf);
  findOne("#reset").hidden = JSON.stringify(entries) === opening;
  // The browser keeps this for when the reader goes back or forward to the page.
  history.replaceState({ opening, entries }, "");
}

function entryOf(card) {
  return { name: nameOf(card), values: fieldsOf(card).map((field) => field.value) };
}

function cardOf({ name, values }) {
  const card = blankCard.cloneNode(true);
  findOne("h4 span", card).textContent = name;
  findOne(".remove", card).setAttribute("aria-label", `Remove ${name}`);
  fieldsOf(card).forEach((field, index) => Object.assign(field, { value: values[index], disabled: false }));
  return card;
}

function showProducts(entries) {
  for (const card of findAll(".product")) card.remove();
  findOne(".cards").prepend(...entries.map(cardOf));
}

// Add a copy of the last product. The others keep their names.
function addProduct() {
  const cards = findAll(".product");
  let number = cards.length + 1;
  while (cards.map(nameOf).includes(`Product ${number}`)) number += 1;
  const card = cardOf({ ...entryOf(cards.at(-1)), name: `Product ${number}` });
  cards.at(-1).after(card);
  fieldsOf(card)[0].focus();
}

function removeProduct(card) {
  const place = findAll(".product").indexOf(card);
  card.remove();
  const rest = findAll(".product");
  fieldsOf(rest[place] ?? rest.at(-1))[0].focus();
}

function resetProducts() {
  showProducts(JSON.parse(opening));
  fieldsOf(findOne(".product"))[0].focus();
}

const opening = JSON.stringify(findAll(".product").map(entryOf));
simulator.addEventListener("input", update);
simulator.addEventListener("click", ({ target }) => {
  if (target.matches("#add")) addProduct();
  if (target.matches("#reset")) resetProducts();
  if (target.matches(".remove")) removeProduct(target.closest(".product"));
  if (target.matches("button")) update();
});
// A report that was written again may open on another market, which then comes first.
showProducts(history.state?.opening === opening ? history.state.entries : JSON.parse(opening));
update();
