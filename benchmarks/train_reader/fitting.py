"""Fits one linear model, and writes its weights."""

import json
from collections import Counter
from collections.abc import Callable

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.reading import NOW
from core.readings import Circumstances
from intents.words.clause import Clause
from intents.words.weights import FOLDER, Evidence

FEWEST_USES = 2
SMALLEST_WEIGHT = 0.03
Example = tuple[Clause, bool]


def example(text: str, label: bool) -> Example:
    return Clause(text, Circumstances(now=NOW)), label


def fit(name: str, evidence: Callable[[Clause], Evidence], examples: list[Example]) -> None:
    seen = [
        {feature: share for share, features in evidence(message) for feature in features}
        for message, _ in examples
    ]
    uses = Counter(feature for each in seen for feature in each)
    seen = [{key: each[key] for key in each if uses[key] >= FEWEST_USES} for each in seen]
    columns = DictVectorizer()
    model = LogisticRegression(C=6, fit_intercept=False, max_iter=500)
    model.fit(columns.fit_transform(seen), [label for _, label in examples])
    weights = zip(columns.get_feature_names_out(), model.coef_[0], strict=True)
    kept = {key: round(float(w), 2) for key, w in weights if abs(w) >= SMALLEST_WEIGHT}
    path = FOLDER / f"{name}.json"
    path.write_text(json.dumps(kept, ensure_ascii=False, indent=0) + "\n", "utf-8")
    print(f"{len(kept)} weights written to {path}")
