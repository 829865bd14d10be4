"""The API reference, as Markdown, from the docstrings of `overfit_metrics.__all__`."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import overfit_metrics

# In the book's order. A name goes under the first topic that lists its module or its package.
TOPICS = {
    "Simulated strategies": ["course.gardens"],
    "Performance": ["stats.sharpe", "stats.performance", "stats.alpha"],
    "The size of a search": ["stats.search"],
    "Multiple testing": ["stats.multiple_testing", "stats.haircuts"],
    "Validation in time": ["validation"],
    "The probability of backtest overfitting": ["stats.cscv", "stats.pbo"],
    "Inference on a Sharpe ratio": ["stats.deflation", "stats.inference", "stats.llz"],
    "Tests of a whole search": ["stats"],
    "Files, audits and studies": ["audit"],
    "Market data, rules and course work": ["course"],
    "Figures": ["plots"],
}
EXAMPLE = re.compile(r"^ *>>> .*(?:\n.+)*", re.MULTILINE)
LINE_WIDTH = 72


def topic_of(item: Any) -> str:
    """The heading that a function or class belongs under."""
    module = getattr(item, "__module__", "").removeprefix("overfit.")
    places = [module, module.partition(".")[0]]
    found = (topic for place in places for topic, listed in TOPICS.items() if place in listed)
    return next(found, "Other names")


def call(name: str, item: Any) -> str:
    """How to call `item`. The annotations are left out: they name aliases that users never see."""
    signature = inspect.signature(item)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    text = str(inspect.Signature(bare))
    text = re.sub(r"<function (\S+) at \w+>", r"\1", text)
    lines = [f"{name}("]
    for part in re.split(r"(?<=, )", text[1:]):
        if len(lines[-1] + part) > LINE_WIDTH:
            lines.append("    ")
        lines[-1] += part
    return "\n".join(line.rstrip() for line in lines)


def _python(code: str) -> str:
    return f"\n```python\n{code}\n```\n"


def _described(item: Any) -> str:
    return EXAMPLE.sub(lambda example: _python(example[0]), inspect.getdoc(item) or "")


def _members(owner: type) -> Iterator[str]:
    if dataclasses.is_dataclass(owner):
        names = [field.name for field in dataclasses.fields(owner)]
    else:
        names = list(getattr(owner, "_fields", []))
    if fields := [f"`{name}`" for name in names if not name.startswith("_")]:
        yield f"Fields: {', '.join(fields)}."
    for name, member in vars(owner).items():
        if not name.startswith("_") and getattr(member, "__doc__", None):
            if isinstance(member, property) or hasattr(member, "attrname"):
                yield f"**`.{name}`** {_described(member)}"
            elif inspect.isroutine(member):
                shown = re.sub(r"\s+", " ", call(name, getattr(owner, name)))
                yield f"**`.{shown}`** {_described(member)}"


def entry(name: str, item: Any) -> Iterator[str]:
    """The paragraphs about one public name."""
    yield f"### `{name}` {{#{name} .unnumbered}}"
    is_result = isinstance(item, type) and (hasattr(item, "summary") or hasattr(item, "_fields"))
    if callable(item) and not is_result:
        yield _python(call(name, item))
    yield _described(item)
    if isinstance(item, type):
        yield from _members(item)


def reference(module: ModuleType = overfit_metrics) -> str:
    """Every public name of `module`, grouped by topic."""
    topics: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for name in module.__all__:
        topics.setdefault(topic_of(getattr(module, name)), []).append(name)
    paragraphs = []
    for topic, names in topics.items():
        if names:
            paragraphs += [f"## {topic}", " · ".join(f"[`{name}`](#{name})" for name in names)]
        for name in names:
            paragraphs += entry(name, getattr(module, name))
    return "\n\n".join(paragraphs)
