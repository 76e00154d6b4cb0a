// The simulator's arithmetic. It does what survey/products/shares.py and nests.py do.
// A product is a list with a value for each attribute.
"use strict";

const market = JSON.parse(document.getElementById("market").textContent);
const sum = (values) => values.reduce((total, value) => total + value, 0);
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

function coefficientsOf(draw, replicate) {
  const { terms, direction } = market.oneSign;
  const latent = market.roots[replicate].map(
    (row, term) => market.means[replicate][term] + dot(row, draw),
  );
  if (!terms.length) return latent;
  const excess = negative(latent[terms[0]]) - latent[terms[0]];
  return latent.map((value, term) => value + direction[term] * excess);
}

// The first sample is all the buyers. Then come fewer, under the estimate and each replicate.
const samples = [
  market.draws.map((draw) => coefficientsOf(draw, 0)),
  ...market.means.map((_, replicate) =>
    market.draws.slice(0, market.drawsForErrors).map((draw) => coefficientsOf(draw, replicate)),
  ),
];
const buyers = samples.flat();
const MOST_UTILITY = 300;

// Return an option's worth to each buyer, which is the exponential of its utility.
function worthsOf(terms) {
  const worths = new Float64Array(buyers.length);
  for (let buyer = 0; buyer < worths.length; buyer++) {
    const utility = dot(buyers[buyer], terms);
    worths[buyer] = Math.exp(Math.min(Math.max(utility, -MOST_UTILITY), MOST_UTILITY));
  }
  return worths;
}

const optOut = market.hasOptOut ? [worthsOf([...market.means[0].slice(1).fill(0), 1])] : [];
const offerOf = (product) => ({ product, worths: worthsOf(designRow(product)) });

function independenceOf(first, second) {
  const parts = market.attributes.map(({ range, weight }, index) => {
    const [one, other] = [first[index], second[index]];
    if (Object.is(one, other)) return 0;
    const isNumeric = range.length && !Number.isNaN(one - other);
    return weight * (isNumeric ? ((one - other) / (range[1] - range[0])) ** 2 : 1);
  });
  return clip(sum(parts), [market.leastIndependence, 1]);
}

function totalOf(worths) {
  const total = new Float64Array(buyers.length);
  for (const each of worths)
    for (let buyer = 0; buyer < total.length; buyer++) total[buyer] += each[buyer];
  return total;
}

// A nest has its products' numbers, its worth to each buyer, and the two nests that it joins, each
// with the part of that worth that it wins.
function joined(first, second, independence) {
  const [worths, toFirst, toSecond] = [0, 1, 2].map(() => new Float64Array(buyers.length));
  for (let buyer = 0; buyer < worths.length; buyer++) {
    const [one, other] = [first.worths[buyer], second.worths[buyer]];
    const odds = (Math.min(one, other) / Math.max(one, other)) ** (1 / independence);
    worths[buyer] = Math.max(one, other) * (1 + odds) ** independence;
    toFirst[buyer] = (one > other ? 1 : odds) / (1 + odds);
    toSecond[buyer] = 1 - toFirst[buyer];
  }
  const branches = [
    { nest: first, parts: toFirst },
    { nest: second, parts: toSecond },
  ];
  return { members: [...first.members, ...second.members], worths, branches };
}

const alone = (worths, number) => ({ members: [number], worths, branches: [] });

// Return each option's outermost nest. The two most alike products are joined first.
function nestsOf(offers) {
  const nests = [...offers.map(({ worths }) => worths), ...optOut].map(alone);
  const pairs = offers.flatMap((offer, second) =>
    offers.slice(0, second).map((other, first) => {
      return { first, second, independence: independenceOf(other.product, offer.product) };
    }),
  );
  pairs.sort((one, other) => one.independence - other.independence);
  for (const { first, second, independence } of pairs) {
    if (independence === 1 || nests[first] === nests[second]) continue;
    const nest = joined(nests[first], nests[second], independence);
    for (const number of nest.members) nests[number] = nest;
  }
  return nests;
}

// Return the part of a nest's worths that falls to one of its options.
function worthsWithin(nest, option, worths = nest.worths) {
  const branch = nest.branches.find((each) => each.nest.members.includes(option));
  if (!branch) return worths;
  return worthsWithin(branch.nest, option, worths.map((worth, buyer) => worth * branch.parts[buyer]));
}

// Return the mean chance of an option among the buyers of each sample.
function meanChances(worths, total, count) {
  let buyer = 0;
  return samples.slice(0, count).map(({ length }) => {
    let chances = 0;
    for (const end = buyer + length; buyer < end; buyer++) chances += worths[buyer] / total[buyer];
    return chances / length;
  });
}

// Return which products always lose to another by a level that always or never won.
function beatenBy({ attribute, level, wins }, offers) {
  const merits = offers.map(({ product }) => {
    const value = product[attribute];
    return (wins ? 1 : -1) * (level === null || Number.isNaN(value) ? value : value === level);
  });
  return merits.map((merit) => merits.some((other) => other > merit));
}

// Return a function that gives an option's share, with its 95% interval, by the option's number.
function sharesAmong(offers) {
  const nests = nestsOf(offers);
  const total = totalOf([...new Set(nests)].map(({ worths }) => worths));
  const worthsFor = (option) => worthsWithin(nests[option], option);
  return (option) => {
    const [share, estimate, ...replicates] = meanChances(worthsFor(option), total);
    const changes = replicates.map((replicate) => logit(replicate) - logit(estimate));
    const margin = 1.96 * Math.sqrt(dot(changes, changes) / changes.length);
    let [low, high] = [expit(logit(share) - margin), expit(logit(share) + margin)];
    for (const extreme of market.extremes) {
      const isBeaten = beatenBy(extreme, offers);
      const lost = [...offers.keys()].filter((number) => isBeaten[number]).map(worthsFor);
      if (isBeaten[option]) low = 0;
      else high = Math.min(high + meanChances(totalOf(lost), total, 1)[0], 1);
    }
    return { share, low, high };
  };
}

// Return whether a product joins two features that the survey never showed together.
function breaks(product, { given, level, name, shown, mayLack }) {
  const value = product[name];
  if (product[given] !== level) return false;
  if (Number.isNaN(value)) return !mayLack;
  if (!market.attributes[name].range.length) return !shown.includes(value);
  return !(value >= shown[0] && value <= shown[1]);
}

// Return one product's share at each price that such products were shown at.
function priceCurve(offers, varied) {
  const limits = market.pairings.filter(({ name }) => name === market.price);
  return market.curvePrices.flatMap((price) => {
    const product = offers[varied].product.map((value, index) =>
      index === market.price ? price : value,
    );
    if (limits.some((limit) => breaks(product, limit))) return [];
    const repriced = offers.map((offer, number) => (number === varied ? offerOf(product) : offer));
    return [{ price, ...sharesAmong(repriced)(varied) }];
  });
}

// Round shares to whole percentages that sum to 100, by their largest remainders.
function wholePercentages(shares) {
  const wholes = shares.map((share) => Math.floor(100 * share));
  const remainder = (number) => 100 * shares[number] - wholes[number];
  const inOrder = [...shares.keys()].sort((one, other) => remainder(other) - remainder(one));
  for (const number of inOrder.slice(0, 100 - sum(wholes))) wholes[number] += 1;
  return wholes;
}
