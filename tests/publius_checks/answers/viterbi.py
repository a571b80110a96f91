"""Other answers to the Viterbi lab. RIGHT and WRONG are explained in tests/publius_checks/test_tasks.py."""

RIGHT = {}
WRONG = {}

RIGHT["read_spans"] = """
import re
def read_spans(tags):
    text = "".join(f"{tag};" for tag in tags)
    for found in re.finditer(r"(?<![^;])B-([^;]+);(?:I-\\1;)*", text):
        yield [found[1], text[: found.start()].count(";"), text[: found.end()].count(";")]
"""
WRONG["read_spans"] = [
    ("(label, start, end))", "(label, start, end - 1))", "end on their last token"),
    ('tags[end] == "I-" + label', 'tags[end].startswith("I-")', "same label"),
    (
        'tag.startswith("B-")',
        'tag.startswith("B-") or tag[0] == "I" and (not start or tags[start - 1][2:] != tag[2:])',
        "lenient",
    ),
    ("tag[2:]", 'tag.split("-")[1]', "hyphen"),
    ("end < len(tags) and ", "", "while tags[end]"),
]

RIGHT["span_f1"] = """
def span_f1(gold, predicted):
    wanted, found = (
        Counter((row, *span) for row, tags in enumerate(side) for span in read_spans(tags))
        for side in (gold, predicted)
    )
    hits = (wanted & found).total()
    sizes = np.array([len(found), len(wanted), (len(found) + len(wanted)) / 2])
    return np.divide(hits, sizes, out=np.zeros(3), where=sizes > 0)
"""
WRONG["span_f1"] = [
    ("return precision, recall,", "return recall, precision,", "swapped"),
    ("2 * precision * recall / (precision + recall)", "(precision + recall) / 2", "harmonic"),
    ("if n_right == 0", "if n_gold == 0", "ZeroDivisionError"),
    ("n_gold += len", "n_gold = len", "smallest input"),
]

RIGHT["path_score"] = """
def path_score(path, emissions, transitions, start, end):
    steps = transitions[path[:-1], path[1:]]
    return np.sum([start[path[0]], *emissions[range(len(path)), path], *steps, end[path[-1]]], dtype=np.float32)
"""
WRONG["path_score"] = [
    ("transitions[path[t - 1], tag]", "transitions[tag, path[t - 1]]", "transposed"),
    (" + end[path[-1]]", "", "end scores are missing"),
    ("if t > 0", "if True", "only one token"),
]

RIGHT["viterbi"] = """
from functools import cache
def viterbi(emissions, transitions, start, end):
    tags = range(len(start))
    @cache
    def onward(t, tag):
        if t == len(emissions) - 1:
            return emissions[t][tag] + end[tag], (tag,)
        score, rest = max((transitions[tag][k] + onward(t + 1, k)[0], onward(t + 1, k)[1]) for k in tags)
        return emissions[t][tag] + score, (tag, *rest)
    score, path = max((start[tag] + onward(0, tag)[0], onward(0, tag)[1]) for tag in tags)
    return np.array(path), score
"""
WRONG["viterbi"] = [
    ("+ transitions ", "+ transitions.T ", "transposed"),
    ("start + emissions[0]", "emissions[0]", "start scores are missing"),
    ("best[-1] + end", "best[-1]", "end scores are missing"),
    ("path[::-1]", "path", "backwards"),
    ("int(back[t, path[-1]])", "int(best[t - 1].argmax())", "highest cell of each column"),
    ("best = np.zeros(emissions.shape)", "best = emissions", "changed its argument `emissions`"),
    ("best = np.zeros(emissions.shape)", "best = np.zeros(emissions.shape, dtype=int)", "smallest input"),
]

RIGHT["estimate_transitions"] = """
from math import log
from itertools import pairwise
def estimate_transitions(tag_rows, tag_names, pseudocount):
    pairs = Counter(pair for tags in tag_rows for pair in pairwise(["<s>", *tags, "</s>"]))
    def row(previous, outcomes):
        total = sum(pairs[previous, tag] + pseudocount for tag in outcomes)
        return [log((pairs[previous, tag] + pseudocount) / total) for tag in outcomes]
    rows = [row(tag, [*tag_names, "</s>"]) for tag in tag_names]
    return [[each[:-1] for each in rows], row("<s>", tag_names), [each[-1] for each in rows]]
"""
WRONG["estimate_transitions"] = [
    ("onward[:, :-1],", "onward[:, :-1].T,", "transposed"),
    ("+ pseudocount", "+ 1", "always add 1"),
    ("np.log(", "(", "natural logs"),
    ("onward.sum(axis=1,", "onward[:, :-1].sum(axis=1,", "shares its total with the end"),
    ("first[path[0]]", "first[path[-1]]", "not as expected: start"),
]

RIGHT["estimate_emissions"] = """
from collections import defaultdict
def estimate_emissions(sentences, tag_rows, tag_names, pseudocount):
    words, tags = sum(sentences, []), sum(tag_rows, [])
    pairs, size = list(zip(words, tags)), len({*words, UNKNOWN})
    table = defaultdict(list)
    for word in {*words, UNKNOWN}:
        for tag in tag_names:
            table[word].append(np.log(pairs.count((word, tag)) + pseudocount) - np.log(tags.count(tag) + pseudocount * size))
    return table
"""
WRONG["estimate_emissions"] = [
    ("row / totals", "row / row.sum()", "P(tag | word)"),
    (" | {UNKNOWN}", "", "lacks the key '<unk>'"),
    ("sum(counts.values())", "sum(counts.values()) - pseudocount", "belongs in the denominator"),
    ("np.log(row / totals)", "row / totals", "natural logs"),
]

RIGHT["emissions_for"] = """
def emissions_for(tokens, table):
    frame = pd.DataFrame(table).T
    return frame.reindex(tokens).fillna(frame.loc[UNKNOWN]).to_numpy()
"""
WRONG["emissions_for"] = [
    ("for token in tokens])", "for token in tokens]).T", "on its side"),
    ("table.get(token, table[UNKNOWN])", "table[token]", "takes the scores of <unk>"),
    (
        "table.get(token, table[UNKNOWN])",
        "table.setdefault(token, table[UNKNOWN])",
        "changed its argument `table`",
    ),
    ("table.get(token,", "table.get(token.lower(),", "smallest input"),
]

RIGHT["tag_sentence"] = """
def tag_sentence(tokens, tag_names, table, *moves):
    # Numbering the tags backwards breaks every tie the other way.
    flipped = [np.flip(scores) for scores in moves]
    path = viterbi(emissions_for(tokens, table)[:, ::-1], *flipped)[0] if len(tokens) else []
    return np.array(tag_names[::-1])[path]
"""
WRONG["tag_sentence"] = [
    ("[tag_names[tag] for tag in path]", "path", "names"),
    ("table), transitions, start, end)", "table), transitions, end, start)", "swapped"),
    ("if not tokens", "if False", "empty"),
]

RIGHT["beam_search"] = """
import heapq
def beam_search(emissions, transitions, start, end, width):
    beam = {(): 0.0}
    for row in emissions:
        grown = {
            (*prefix, tag): score + row[tag] + (transitions[prefix[-1]] if prefix else start)[tag]
            for prefix, score in beam.items() for tag in range(len(row))
        }
        beam = {prefix: grown[prefix] for prefix in heapq.nlargest(width, grown, key=grown.get)}
    best = max(beam, key=lambda path: beam[path] + end[path[-1]])
    return best, path_score(best, emissions, transitions, start, end)
"""
WRONG["beam_search"] = [
    ("[:width]", "[:width + 1]", "one prefix too many"),
    ("[:width]", "[:1]", "Only one prefix"),
    ("[:width]", "", "Not yet"),
    ("transitions[prefix[-1], tag]", "transitions[tag, prefix[-1]]", "transposed"),
    ("reverse=True)[:width]\n    for", "reverse=True)\n    for", "smallest input"),
]

RIGHT["beam_losses"] = """
def beam_losses(problems, width):
    gaps = [viterbi(*each)[1] - beam_search(*each, width=width)[1] for each in problems]
    return [sum(gap > 1e-9 for gap in gaps) / max(len(gaps), 1), sum(gaps) / max(len(gaps), 1)]
"""
WRONG["beam_losses"] = [
    ("best_score - beam_score", "beam_score - best_score", "never negative"),
    ("> 1e-9", "> 0", "only by rounding"),
    (
        "np.mean(shortfalls > 1e-9), shortfalls.mean()",
        "np.sum(shortfalls > 1e-9), shortfalls.sum()",
        "totals",
    ),
]

RIGHT["hide_rare"] = """
def hide_rare(sentences, at_most, word_class):
    everything = sum(sentences, [])
    hidden = {word: word_class(word) for word in set(everything) if everything.count(word) <= at_most}
    return tuple(map(hidden.get, tokens, tokens) for tokens in sentences)
"""
WRONG["hide_rare"] = [
    ("<= at_most", "< at_most", "exactly at_most"),
    ("for token in tokens)", "for token in set(tokens))", "every occurrence"),
    ("word_class(token)", "UNKNOWN", "whatever word_class gives"),
]

RIGHT["tag_orders"] = """
def tag_orders(train, dev, new_orders):
    sentences, tag_rows = zip(*((order.tokens, order.tags) for order in train))
    model = estimate_emissions(sentences, tag_rows, TAG_NAMES, 1), *estimate_transitions(tag_rows, TAG_NAMES, 1)
    return (tuple(tag_sentence(tokens, TAG_NAMES, *model)) for tokens in new_orders)
"""
WRONG["tag_orders"] = [
    (
        "predict(max(models, key=dev_f1), new_orders)",
        "[['O'] * len(tokens) for tokens in new_orders]",
        "is 0.000",
    ),
    ("key=dev_f1), new_orders)", "key=dev_f1), [order.tokens for order in dev])", "each of the 300 orders"),
    (
        "key=dev_f1), new_orders)",
        "key=dev_f1), [tokens[1:] for tokens in new_orders])",
        "one label for each token",
    ),
]
