// The reader chooses what to compare, so the page needs these too. A test holds them to insights/.
const Z = 1.959963984540054;

// Wilson's interval, as [value, low, high].
function share(count, total) {
  const value = count / total, spread = Z ** 2 / total;
  const centre = (value + spread / 2) / (1 + spread);
  const margin = (Z * Math.sqrt((value * (1 - value) + spread / 4) / total)) / (1 + spread);
  return [value, Math.max(0, Math.min(centre - margin, value)), Math.min(1, Math.max(centre + margin, value))];
}

const FALSE_DISCOVERY_RATE = 0.05, NEGLIGIBLE = 1e-9;
const logFactorials = [0];

function logWays(chosen, left) {
  for (let n = logFactorials.length; n <= chosen + left; n++) logFactorials.push(logFactorials[n - 1] + Math.log(n));
  return logFactorials[chosen + left] - logFactorials[chosen] - logFactorials[left];
}

// Fisher's one-sided p that a of n is a higher share than c of m. It is 1 for one that is not.
function pHigher(a, n, c, m) {
  if (a * m <= c * n) return 1;
  const b = n - a, d = m - c;
  let tail = 1;
  for (let moved = 0, term = 1; term > NEGLIGIBLE; moved++) {
    term *= ((b - moved) * (c - moved)) / ((a + moved + 1) * (d + moved + 1));
    tail += term;
  }
  return tail * Math.exp(logWays(a, b) + logWays(c, d) - logWays(a + c, b + d));
}

// The tests up to the largest p that is within the limit for its rank.
function within(tests, key, limit) {
  const largest = tests.map((test) => test[key]).sort((a, b) => a - b).findLast((p, at) => p <= limit(at + 1) * (1 + NEGLIGIBLE)) ?? -1;
  return tests.filter((test) => test[key] <= largest);
}

// As `compare_counts` in comparing.py. `pairs` has each subject's count on both sides.
function compareCounts(pairs, sizes) {
  const tests = pairs.flatMap((counts, at) => [0, 1].map((side) => {
    const p = (seen) => pHigher(seen, sizes[side], sum(counts) - seen, sizes[1 - side]);
    const verdict = side ? (counts[0] ? "grew" : "appeared") : "shrank";
    return { at, verdict, p: p(counts[side]), least: p(Math.min(sum(counts), sizes[side])) };
  }));
  const tested = within(tests, "least", (rank) => FALSE_DISCOVERY_RATE / rank), verdicts = pairs.map(() => "");
  for (const { at, verdict } of within(tested, "p", (rank) => (FALSE_DISCOVERY_RATE * rank) / tested.length)) verdicts[at] = verdict;
  return { verdicts, tested: new Set(tested.map(({ at }) => at)).size };
}
