// Search for whole words in any script. Sphinx's own cuts Bangla at its vowel signs, and minds accents.
const WORD = /[\p{L}\p{M}\p{N}\u200c\u200d]+/gu;
const GLOSSARY = "glossary.html";
const PREFIX_LETTERS = 4; // a word this long also finds its longer forms

// American and British spellings meet: tokenize, analyze, neighbour, labelling, centre.
const SPELLINGS = [
  [/(?<=[a-z]{2}[iy])z(?=[aei]|$)/, "s"],
  [/(?<=[a-z]{4}is)(ation|e|ed|er|ing)$/, ""], // and tokenise meets tokenisation
  [/(?<=[a-z]{3})our/, "or"],
  [/(?<=[a-z]{3}el)l(?=ed|er|ing)/, ""],
  [/(?<=[a-z]{2}t)re$/, "er"],
];

// Lower case, with no Latin accent, joiner or plural s, in one spelling. Bangla keeps its marks.
function folded(word) {
  const bare = word.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f\u200c\u200d]/g, "");
  const singular = bare.replace(/(?<=[a-z]{2}[a-rt-z])s$/, "");
  return SPELLINGS.reduce((spelt, [variant, usual]) => spelt.replace(variant, usual), singular);
}
const memory = new Map();
const fold = (word) => memory.get(word) ?? memory.set(word, folded(word)).get(word);
const wordsOf = (text) => (text.match(WORD) ?? []).map(fold);
const likeness = (word, wanted) =>
  word === wanted ? 1 : wanted.length >= PREFIX_LETTERS && word.startsWith(wanted) ? 0.3 : 0;
const count = (words, wanted) => words.reduce((sum, word) => sum + likeness(word, wanted), 0);
const phrases = (words, query) => words.filter((_, at) => query.every((wanted, n) => words[at + n] === wanted)).length;
const same = (text, query) => wordsOf(text).join() === query.join();

// Words are joined or parted as the book mostly has them: "pre-trained" is one word, and "backpointer" is two.
function asInTheBook(words) {
  const book = ` ${publiusSections.flatMap(({ heading, text }) => wordsOf(`${heading} ${text}`)).join(" ")} `;
  const uses = (phrase) => book.split(` ${phrase.join(" ")} `).length;
  const commonest = (phrases) => phrases.reduce((best, phrase) => (uses(phrase) > uses(best) ? phrase : best));
  const partings = (word) => [...word].slice(5).map((_, at) => [word.slice(0, at + 3), word.slice(at + 3)].map(fold));
  const parted = words.flatMap((word) => commonest([[word], ...partings(word)]));
  const joined = (before, word) => commonest([[before, word], [before + word]]);
  return parted.reduce((done, word) => (done.length ? [...done.slice(0, -1), ...joined(done.at(-1), word)] : [word]), []);
}

// Nothing unless every word is there. Together they count for more than apart, and most of all in a heading.
function relevance(section, query) {
  const [heading, text, code] = [section.heading, section.text, section.code].map(wordsOf);
  const found = query.map((wanted) => 3 * count(heading, wanted) + count(text, wanted) + 0.5 * count(code, wanted));
  if (found.includes(0)) return 0;
  const isTitle = section.heading === section.title;
  const together = Math.log1p(phrases(text, query)) + (phrases(heading, query) ? (isTitle ? 12 : 2) : 0);
  return Math.log1p(Math.min(...found)) + 2 * together;
}

function search(query) {
  const results = new Map();
  const terms = publiusSections.filter((section) => section.lesson);
  const taughtIn = terms.find((term) => same(term.heading, query))?.lesson;
  for (const section of publiusSections) {
    let score = relevance(section, query);
    if (!score) continue;
    if (section.page === GLOSSARY) {
      const names = section.text.match(/Italian: (.*) · Bangla: (.*) · /)?.slice(1).flatMap((name) => name.split(/[,;()]/));
      const isTranslation = !taughtIn && names?.some((name) => same(name, query));
      score = isTranslation ? 100 : same(section.heading, query) ? 20 : score / 2;
    }
    // One result for each page, which links to its best section. Each term of the glossary counts as a page.
    const key = section.page === GLOSSARY ? section.anchor : section.page;
    const best = results.get(key) ?? { score: 0, total: 0 };
    results.set(key, { ...(score > best.score ? { section, score } : best), total: best.total + score });
  }
  const rank = ({ section, score, total }) =>
    (score + Math.sqrt(total)) * (section.page.startsWith("labs/") ? 0.6 : 1) + (section.page === taughtIn ? 50 : 0);
  return [...results.values()].sort((a, b) => rank(b) - rank(a)).map(({ section }) => section);
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function excerpt(section, query) {
  const isWanted = (word) => query.some((wanted) => likeness(fold(word), wanted));
  const inProse = [...section.text.matchAll(WORD)].find(([word]) => isWanted(word));
  const from = section.lesson ? 0 : section.text.lastIndexOf(" ", (inProse?.index ?? 0) - 70) + 1;
  const to = section.lesson ? -1 : section.text.indexOf(" ", from + 200);
  const text = (from ? "… " : "") + (to < 0 ? section.text.slice(from) : `${section.text.slice(from, to)} …`);
  const paragraph = element("p");
  for (const piece of text.split(new RegExp(`(${WORD.source})`, "u"))) {
    paragraph.append(isWanted(piece) ? element("mark", { textContent: piece }) : piece);
  }
  return paragraph;
}

function listed(section, query) {
  const item = element("li");
  const textContent = [...new Set([section.title, section.heading])].join(" › ");
  item.append(element("a", { href: `${section.page}#${section.anchor}`, textContent }), excerpt(section, query));
  if (section.lesson) item.append(element("a", { href: section.lesson, textContent: "Go to its lesson" }));
  return item;
}

const typed = new URLSearchParams(location.search).get("q") ?? "";
const query = asInTheBook(wordsOf(typed));
const found = query.length ? search(query) : [];
document.querySelector(".searching input").value = typed;
document.querySelector(".search").append(...found.map((section) => listed(section, query)));
document.querySelector("#summary").textContent = !query.length
  ? "Type a word, in English, Italian or Bangla."
  : `Search finished: ${found.length || "no"} result${found.length === 1 ? "" : "s"} for “${typed}”.`;
