import overfit_metrics
from publish.api import call, entry, reference
from publish.links import Page


def test_every_public_name_has_an_entry_in_the_book(book):
    assert set(overfit_metrics.__all__) <= Page(book / "chapters/e-api.html").ids


def test_every_public_name_has_a_topic():
    assert "## Other names" not in reference()


def test_an_entry_has_the_signature_the_text_and_the_example():
    def double(value: float, *, times: int = 2) -> float:
        """Twice the value.

        >>> double(2)
        4
        """

    text = "\n".join(entry("double", double))
    assert call("double", double) == "double(value, *, times=2)"
    assert "Twice the value." in text and "```python\n>>> double(2)\n4\n```" in text
