"""Does search find the right neighbour, and how fast?

    python -m benchmarks.introductions [--model FOLDER]

FOLDER holds model.onnx and tokenizer.json, as `doorstep introductions fetch-model` leaves them.
"""

import argparse
import asyncio
import random
import re
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.search.index import Index
from core.effects import Start
from core.introductions.cards import Author, Listing
from core.introductions.profile import Profile, profile_id
from core.people import RosterRow
from doorstep.jobs.introductions import index_maker
from doorstep.rehearsal.stage import Stage
from intents.cards.drafting import draft
from intents.cards.meaning import gist

Search = Callable[[str], list[str]]
Cards = dict[str, list[str]]
Rows = list[list[str]]


def rows_of(name: str) -> Rows:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [[part.strip() for part in line.split("|")] for line in lines if line[0] != "#"]


ROWS, FRESH = rows_of("introduction_needs.txt"), rows_of("introduction_needs_fresh.txt")
MET = [(need, offer) for need, offer in ROWS if need and offer]
OTHER = [offer for need, offer in ROWS if not need]


def thousand_cards() -> Cards:
    """One card for each offer, and 900 that meet no need. Each has two more lines at random."""
    draw = random.Random(1)
    cards = {offer: [offer, *draw.sample(OTHER, 2)] for _, offer in MET}
    cards |= {str(n): draw.sample(OTHER, 3) for n in range(1000 - len(cards))}
    return dict(draw.sample(list(cards.items()), len(cards)))


def plain_bm25(cards: Cards) -> Search:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE cards USING fts5(id UNINDEXED, text, tokenize=porter)")
    db.executemany("INSERT INTO cards VALUES (?, ?)", ((id, ". ".join(cards[id])) for id in cards))

    def search(need: str) -> list[str]:
        query = " OR ".join(f'"{word}"' for word in re.findall(r"[^\s,\"]+", need))
        ranked = "SELECT id FROM cards WHERE cards MATCH ? ORDER BY rank LIMIT 3"
        return [id for (id,) in db.execute(ranked, (query,))]

    return search


def through(index: Index, cards: Cards) -> Search:
    index.update(cards)
    return lambda need: [match.listing for match in index.search(need)]


def score(name: str, search: Search, misses: bool) -> None:
    score_batch(name, search, ROWS, misses)
    score_batch(f"{name}, on the fresh batch", search, FRESH, misses)


def score_batch(name: str, search: Search, rows: Rows, misses: bool) -> None:
    found = [(need, offer, search(need)) for need, offer in rows if need and offer]
    unmet = [need for need, offer in rows if not offer]
    first = sum(top[:1] == [offer] for _, offer, top in found)
    three = sum(offer in top[:3] for _, offer, top in found)
    wrong = sum(bool(top) for _, _, top in found) - first
    silent = sum(not search(need) for need in unmet)
    print(
        f"{name}: of {len(found)} needs, right in the top three {three}, first {first}, "
        f"someone else first {wrong}; nobody offered for {silent} of {len(unmet)} unmet needs"
    )
    if misses:
        print("  missed:", [need for need, offer, top in found if offer not in top[:3]])
        print("  wrongly met:", [need for need in unmet if search(need)])


def time_search(name: str, index: Index, size: int) -> None:
    draw, offers = random.Random(2), [offer for _, offer in ROWS if offer]
    search = through(index, {str(n): draw.sample(offers, 2) for n in range(size)})
    times = []
    for need, _ in MET:
        started = time.perf_counter()
        search(need)
        times.append(1000 * (time.perf_counter() - started))
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{name}, {size:,} cards: median {statistics.median(times):.1f} ms, p95 {slow:.1f} ms")


async def time_asking(cards: Cards, folder: str) -> None:
    now = datetime(2027, 3, 1, 6, tzinfo=UTC)
    with closing(Stage("Asia/Kolkata", now, database=f"sqlite:///{folder}/d.db")) as stage:
        await stage.admit([RosterRow(name=f"Resident{n}") for n in range(len(cards))])
        people = list(stage.neighbourhood.people.values())
        for person, lines in zip(people, cards.values(), strict=True):
            card = tuple(lines)
            profile = Start(Profile(person=person.id, card=card), profile_id(person.id))
            await stage.apply([profile, Start(Listing(person=person.id, lines=card))])
        times = []
        for person, (need, _) in zip(people, MET[:20], strict=False):
            started = time.perf_counter()
            if len(await stage.say(person.name, f"/need {need}")) == 2:
                times.append(1000 * (time.perf_counter() - started))
    print(
        f"From a need to both questions, {len(cards):,} cards: median "
        f"{statistics.median(times):.0f} ms; the first, which builds the index, {times[0]:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--no-timing", action="store_true")
    options, cards = parser.parse_args(), thousand_cards()
    makers: dict[str, Callable[[], Index]] = {"Full-text search": lambda: Index(gist)}
    if options.model:
        makers["With the model"] = index_maker(options.model)
    author, offers = Author("Resident", lambda name: False), [offer for _, offer in ROWS if offer]
    lost = [offer for offer in offers if not draft(offer, author)]
    print(f"A card is drafted from {len(offers) - len(lost)} of {len(offers)} offers")
    if options.misses:
        print("  not from:", lost)
    score("Plain BM25", plain_bm25(cards), misses=False)
    for name, make in makers.items():
        score(name, through(make(), cards), options.misses)
    if options.no_timing:
        return
    for name, make in makers.items():
        time_search(name, make(), 100_000)
    with TemporaryDirectory() as folder:
        asyncio.run(time_asking(cards, folder))


if __name__ == "__main__":
    main()
