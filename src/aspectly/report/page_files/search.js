// Search ignores case, accents and the kind of apostrophe.
const SPELLINGS = { ß: "ss", œ: "oe", æ: "ae" };
const folded = (text) =>
  text.replace(/[’‘‛ʼ`´′]/g, "'").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[ßœæ]/g, (x) => SPELLINGS[x]);

// Whole words, in the order typed. A * stands for any letters. "can" is not the start of "can't".
function searchPattern(typed) {
  const words = folded(typed).trim().replace(/^["“„](.+)["”“]$/, "$1").trim();
  if (!/[^*\s]/.test(words)) return null;
  const letter = String.raw`[\p{L}\p{N}]`;
  const body = words.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, `${letter}*`)
    .replace(/ *' *| +|\s+/g, (gap) => (gap.includes("'") ? String.raw`\s*'\s*` : String.raw`\s+`));
  const [start, end] = [/^[\p{L}\p{N}*]/u, /[\p{L}\p{N}*]$/u].map((edge) => edge.test(words));
  return new RegExp(`${start ? `(?<!${letter})` : ""}${body}${end ? `(?!${letter}|'t\\b)` : ""}`, "giu");
}

// Where a pattern matches, in characters of the text as it was written.
function searchHits(pattern, text) {
  const pieces = [...text].map(folded), origins = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
  return [...pieces.join("").matchAll(pattern)].map(({ index, 0: { length } }) =>
    [origins[index], Math.max(origins[index + length] ?? pieces.length, origins[index + length - 1] + 1)]);
}

// The sentence that holds a hit, in characters.
function sentenceAround(text, [start, end]) {
  let first = 0, last = 0;
  for (const { segment } of new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)) {
    if (last <= start) first = last;
    last += [...segment].length;
    if (last >= end) break;
  }
  return [first, last];
}
