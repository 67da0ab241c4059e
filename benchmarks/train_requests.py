"""Trains the model of intents/kinds/indirect.py, and writes its weights.

    python -m benchmarks.train_requests DATA

It learns from the development rows of DATA's `requests` set. The project's own chat counts for
more, so that neighbours' small talk is not taken for office mail.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.reading import NOW, halves
from core.readings import Circumstances
from intents.kinds.indirect import WEIGHTS_FILE, features
from intents.words.clause import Clause
from tests.intents.everyday import everyday_chat

CHAT_COUNTS_FOR = 3
FEWEST_USES = 2
SMALLEST_WEIGHT = 0.15


def described(text: str) -> dict[str, float]:
    message = Clause(text, Circumstances(now=NOW))
    wording, share, facts = features(message)
    return dict.fromkeys(wording, share) | dict.fromkeys(facts, 1.0)


def examples(folder: Path) -> list[tuple[str, bool, int]]:
    mail = [(row["text"], row["label"] == "request", 1) for row in halves(folder, "requests")[0]]
    chat = [pair for pair in everyday_chat("english") if pair[0] in ("none", "request")]
    return mail + [(text, kind == "request", CHAT_COUNTS_FOR) for kind, text in chat]


def train(rows: list[tuple[str, bool, int]]) -> dict[str, float]:
    texts, labels, counts = zip(*rows, strict=True)
    seen = [described(text) for text in texts]
    uses = Counter(name for each in seen for name in each)
    seen = [{name: each[name] for name in each if uses[name] >= FEWEST_USES} for each in seen]
    columns = DictVectorizer()
    model = LogisticRegression(C=8, fit_intercept=False, max_iter=500)
    model.fit(columns.fit_transform(seen), labels, sample_weight=counts)
    weights = zip(columns.get_feature_names_out(), model.coef_[0], strict=True)
    return {name: round(float(w), 2) for name, w in weights if abs(w) >= SMALLEST_WEIGHT}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    learnt = train(examples(Path(sys.argv[1])))
    WEIGHTS_FILE.write_text(json.dumps(learnt, ensure_ascii=False, indent=0) + "\n", "utf-8")
    print(f"{len(learnt)} weights written to {WEIGHTS_FILE}")
