"""Scores the reader beside keywords and TF-IDF, and times it beside dateparser.

    python -m benchmarks.reading DATA

DATA holds `<set>/<set>.jsonl` for each set below, a row being {"text", "label", "source"}. A hash
of the text puts 60% of the rows aside for development and for training the TF-IDF peer. Scores are
on the other 40%.
"""

import argparse
import json
import re
import statistics
import time
import zlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import dateparser
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline, make_union

from core.readings import Circumstances, Reading
from intents.reader import read
from tests.intents.everyday import everyday_chat

NOW = datetime(2027, 3, 1, 15, tzinfo=ZoneInfo("Asia/Kolkata"))
KEYWORDS = {
    "promise": r"\b(i'll|i will|we'll|we will|i'm going to|i promise)\b",
    "reminder": r"\b(remind me|set a reminder|yaad dila|reminder set)",
    "request": r"\b(please|can you|could you|would you|let me know)\b",
    "yes": r"^(yes|yeah|yep|yup|sure|ok|okay|correct|absolutely|definitely|that's (right|true))\b",
    "air": r"smoke|pollut|burn|dust",
    "sewage": r"sewage|drain|manhole|gutter",
    "streetlight": r"light|lamp|wire",
    "traffic": r"traffic|park|signal",
    "garbage": r"garbage|waste|trash|dump",
    "water": r"water",
    "road": r"road|hole",
}
Row = dict[str, str]
Guesser = Callable[[list[Row]], list[str]]


def is_held_back(text: str) -> bool:
    return zlib.crc32(text.encode()) % 10 >= 6


def halves(folder: Path, name: str) -> tuple[list[Row], list[Row]]:
    lines = (folder / name / f"{name}.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    held = [row for row in rows if is_held_back(row["text"])]
    return [row for row in rows if not is_held_back(row["text"])], held


def doorstep(field: Callable[[Reading], str | None], question: str | None = None) -> Guesser:
    def first_reading(row: Row) -> Reading:
        return read(row["text"], Circumstances(now=NOW, question=row.get("context", question)))[0]

    return lambda rows: [str(field(first_reading(row))) for row in rows]


def keywords(*labels: str) -> Guesser:
    def guess(text: str) -> str:
        return next((each for each in labels if re.search(KEYWORDS[each], text, re.I)), "none")

    return lambda rows: [guess(row["text"]) for row in rows]


def tfidf(training: list[Row]) -> Guesser:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
    )
    model = make_pipeline(features, LogisticRegression(C=10, class_weight="balanced", max_iter=500))
    model.fit([row["text"] for row in training], [row["label"] for row in training])
    return lambda rows: list(model.predict([row["text"] for row in rows]))


def show(title: str, guessers: dict[str, Guesser], rows: list[Row], score: Callable) -> None:
    print(f"{title} ({len(rows)} rows)")
    labels = [row["label"] for row in rows]
    for name, guess in guessers.items():
        print(f"  {name:10} {score(labels, guess(rows))}")


def finding(label: str) -> Callable[[list[str], list[str]], str]:
    def score(labels: list[str], guesses: list[str]) -> str:
        found = precision_recall_fscore_support(labels, guesses, labels=[label], zero_division=0)
        return f"precision {found[0][0]:.2f}  recall {found[1][0]:.2f}  F1 {found[2][0]:.2f}"

    return score


def share(guessed: set[str]) -> Callable[[list[str], list[str]], str]:
    return lambda _, guesses: f"{statistics.mean(each in guessed for each in guesses):.1%}"


def macro_f1(labels: list[str], guesses: list[str]) -> str:
    return f"{f1_score(labels, guesses, labels=sorted(set(labels)), average='macro'):.2f}"


def accuracy(folder: Path, part: int) -> None:
    by_kind = doorstep(lambda reading: reading.kind)
    trained = []
    for label in ("promise", "reminder", "request"):
        sets = halves(folder, f"{label}s")
        trained.append(tfidf(sets[0]))
        guessers = {"Doorstep": by_kind, "keywords": keywords(label), "TF-IDF": trained[-1]}
        show(f"{label}s", guessers, sets[part], finding(label))
    print("  The shipped request model has seen these rows: see benchmarks.train_reader.")

    def either(rows: list[Row]) -> list[str]:
        pairs = zip(trained[0](rows), trained[1](rows), strict=True)
        return [first if first != "none" else second for first, second in pairs]

    guessers = {"Doorstep": by_kind, "keywords": keywords("promise", "reminder"), "TF-IDF": either}
    tracked = share({"promise", "reminder", "report", "alarm"})
    show("small talk taken for something", guessers, halves(folder, "smalltalk")[part], tracked)

    sets = halves(folder, "replies")
    by_reply = doorstep(lambda reading: reading.reply, question="Is that right?")
    guessers = {"Doorstep": by_reply, "keywords": keywords("yes"), "TF-IDF": tfidf(sets[0])}
    others = [row for row in sets[part] if row["label"] != "yes"]
    direct = [row for row in sets[part] if row["label"] == "yes" and "context" not in row]
    show("a non-yes taken as yes", guessers, others, share({"yes"}))
    show("direct yeses found", guessers, direct, share({"yes"}))

    sets = halves(folder, "reports")
    guessers = {
        "Doorstep": doorstep(lambda reading: reading.category),
        "keywords": keywords("air", "sewage", "streetlight", "traffic", "garbage", "water", "road"),
        "TF-IDF": tfidf(sets[0]),
    }
    show("reports: macro F1 of the category", guessers, sets[part], macro_f1)
    show("reports: known for a report", {"Doorstep": by_kind}, sets[part], share({"report"}))


def median_microseconds(work: Callable[[str], object], texts: list[str]) -> float:
    def once(text: str) -> int:
        start = time.perf_counter_ns()
        work(text)
        return time.perf_counter_ns() - start

    return statistics.median(min(once(text) for _ in range(3)) for text in texts) / 1000


def speed() -> None:
    rows = everyday_chat()
    circumstances = Circumstances(now=NOW)
    parser = dateparser.DateDataParser(["en", "hi"], settings={"PREFER_DATES_FROM": "future"})
    print("median time to read a chat message")
    for name, kind in ("any", ""), ("small talk", "none"), ("a promise", "promise"):
        texts = [row[1] for row in rows if row[0].startswith(kind)]
        ours = median_microseconds(lambda text: read(text, circumstances), texts)
        theirs = median_microseconds(parser.get_date_data, texts)
        print(f"  {name:10} {ours:.0f} µs; dateparser alone {theirs:.0f} µs ({theirs / ours:.1f}×)")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("data", type=Path, nargs="?", help="without it, only speed is measured")
    arguments.add_argument("--development", action="store_true", help="score the 60%% instead")
    given = arguments.parse_args()
    if given.data:
        accuracy(given.data, 0 if given.development else 1)
    speed()
