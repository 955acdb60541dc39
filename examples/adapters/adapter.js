// An adapter for `symagg test PROCEDURE -- node adapter.js`, with every procedure.
// Keep the loop at the end, and call your own code in place of these functions.
"use strict";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (left, right) => sum(left.map((value, k) => value * right[k]));
const normalise = (values) => values.map((value) => value / sum(values));
const argmin = (values) => values.indexOf(Math.min(...values));
const errors = ({ y, predictions }) => predictions.map((row, i) => row.map((f) => f - y[i]));
const columns = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const risks = (input) => columns(errors(input)).map((e) => dot(e, e) / e.length);

function weigh(losses, { prior, temperature }) {
  const least = Math.min(...losses.filter((_, j) => prior[j] > 0));
  const logs = losses.map((loss, j) => Math.log(prior[j]) - (loss - least) / temperature);
  const largest = Math.max(...logs);
  return normalise(logs.map((log) => Math.exp(log - largest)));
}

// The weights, of any sign and summing to 1, of the shortest mixture of some vectors.
// Gram-Schmidt on their differences; null if they are affinely dependent.
function shortestMixture([first, ...others]) {
  const subtract = (a, factor, b) => a.map((value, k) => value - factor * b[k]);
  const without = (pair, [unit, recipe]) => {
    const factor = dot(pair[0], unit) / dot(unit, unit);
    return [subtract(pair[0], factor, unit), subtract(pair[1], factor, recipe)];
  };
  const only = (j) => [first, ...others].map((_, k) => Number(k === j));
  const basis = [];
  for (const [j, other] of others.entries()) {
    const step = [subtract(other, 1, first), subtract(only(j + 1), 1, only(0))];
    const [rest, recipe] = basis.reduce(without, step);
    if (dot(rest, rest) <= 1e-24 * dot(step[0], step[0])) return null;
    basis.push([rest, recipe]);
  }
  return basis.reduce(without, [first, only(0)])[1];
}

// Moves towards the shortest mixture on a support, dropping each weight that reaches 0 on the way.
function descend(vectors, weights, support) {
  const shares = shortestMixture(support.map((j) => vectors[j]));
  if (!shares) return weights;
  const target = weights.map((_, j) => shares[support.indexOf(j)] ?? 0);
  if (target.every((share) => share >= 0)) return normalise(target);
  const steps = weights.map((w, j) => (target[j] < 0 ? w / (w - target[j]) : Infinity));
  const out = argmin(steps);
  const moved = weights.map((w, j) => Math.max(w + steps[out] * (target[j] - w), 0));
  moved[out] = 0;
  return descend(vectors, moved, support.filter((j) => j !== out));
}

// A masked value comes as the text "-Infinity", which Number reads.
const largest = (values) => Math.max(...values.map(Number));
const shifted = (values, top = largest(values)) => values.map((value) => Number(value) - top);
const logSum = (values) => Math.log(sum(shifted(values).map(Math.exp)));

const procedures = {
  exponential_weights: (input) => ({ weights: weigh(risks(input), input) }),

  online_weights(input) {
    let losses = input.prior.map(() => 0);
    const weights = errors(input).map((row) => {
      const before = weigh(losses, input);
      losses = losses.map((loss, j) => loss + row[j] ** 2);
      return before;
    });
    return { weights, predictions: weights.map((w, i) => dot(w, input.predictions[i])) };
  },

  selection: (input) => ({ index: argmin(risks(input)) }),

  // Wolfe's method: bring in the candidate of steepest descent, for as long as the loss falls.
  least_squares(input) {
    const rows = errors(input);
    const vectors = columns(rows);
    const fit = (weights) => rows.map((row) => dot(row, weights));
    const loss = (weights) => sum(fit(weights).map((error) => error ** 2));
    const best = argmin(risks(input));
    let weights = vectors.map((_, j) => Number(j === best));
    for (;;) {
      const misses = fit(weights);
      const steepest = argmin(vectors.map((vector) => dot(vector, misses)));
      const support = [...vectors.keys()].filter((j) => weights[j] > 0 || j === steepest);
      const moved = descend(vectors, weights, support);
      if (loss(moved) >= loss(weights)) return { weights };
      weights = moved;
    }
  },

  aggregate_risk: (input) => ({
    risk: sum(errors(input).map((row) => dot(row, input.weights) ** 2)) / input.y.length,
  }),

  softmax: ({ logits }) => ({ weights: normalise(shifted(logits).map(Math.exp)) }),

  log_softmax: ({ logits }) => ({ log_weights: shifted(shifted(logits), logSum(logits)) }),

  logsumexp({ logits }) {
    const top = largest(logits);
    return { value: top === -Infinity ? top : top + logSum(logits) };
  },

  simplex_projection(input) {
    const point = shifted(input.point);
    let total = 0;
    const thresholds = [...point].sort((a, b) => b - a).map((x, k) => ((total += x) - 1) / (k + 1));
    return { weights: shifted(point, largest(thresholds)).map((x) => Math.max(x, 0)) };
  },

  // Move weight from the worst candidate in use to the best, as far as the score rises.
  stacking(input) {
    const rows = input.log_likelihoods.map((row) => shifted(row).map(Math.exp));
    const weights = normalise(rows[0].map(() => 1));
    for (let round = 0; round < 10000; round++) {
      const mixture = rows.map((row) => dot(row, weights));
      const ratios = rows.map((row, i) => row.map((density) => density / mixture[i]));
      const slopes = columns(ratios).map((column) => sum(column) / rows.length);
      const best = argmin(slopes.map((slope) => -slope));
      const worst = argmin(slopes.map((slope, j) => (weights[j] > 0 ? slope : Infinity)));
      if (slopes[best] - slopes[worst] < 1e-13) break;
      // A damped Newton step along that direction keeps every row's density positive.
      const change = ratios.map((row) => row[best] - row[worst]);
      const newton = sum(change) / dot(change, change);
      const step = Math.min(newton / (1 + newton * largest(change.map(Math.abs))), weights[worst]);
      weights[best] += step;
      weights[worst] -= step;
    }
    return { weights };
  },
};

// JSON.stringify would write null.
const written = (key, value) => (value === -Infinity ? "-Infinity" : value);

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const input = JSON.parse(line);
    let reply;
    try {
      reply = procedures[input.procedure](input);
    } catch (error) {
      reply = { error: String(error) };
    }
    console.log(JSON.stringify({ id: input.id, ...reply }, written));
  });
