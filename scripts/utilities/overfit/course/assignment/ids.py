"""When two ids are the same student, and what that student's file is called."""

import re
import unicodedata
from hashlib import sha256
from typing import NamedTuple


class Student(NamedTuple):
    id: str
    name: str = ""


def tidy_id(text: str) -> str:
    """An id without what spreadsheets and registries put around it.

    >>> [tidy_id(text) for text in ("'007", '="007"', "#007", "1234567.0", "1,234,567")]
    ['007', '007', '007', '1234567', '1234567']
    """
    text = unicodedata.normalize("NFKC", text)
    text = "".join(filter(str.isprintable, " ".join(text.split()))).strip("'\"=# ")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        return text.replace(",", "")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def id_key(text: str) -> str:
    """What seeds a panel. Case, spaces and a number's leading zeros do not survive retyping.

    >>> id_key("S 001"), id_key("007"), id_key("7.0")
    ('s001', '7', '7')
    """
    key = tidy_id(text).casefold().replace(" ", "")
    return (key.lstrip("0") or "0") if key.isdigit() else key


def file_name(student: Student) -> str:
    """A name that is safe and distinct on any disk, and that does not spell the student's.

    >>> [file_name(Student(id)) for id in ("S001", "24/001")]
    ['panel-S001.csv', 'panel-24-001-1fdb3b.csv']
    """
    if _may_spell_a_name(student):
        return coded_file_name(student.id)
    safe = re.sub(r"[^A-Za-z0-9]", "-", student.id)
    return f"panel-{safe}.csv" if safe.isalnum() else f"panel-{safe}-{_code(student.id)[:6]}.csv"


def coded_file_name(student_id: str) -> str:
    """The file of a student whose id, such as an email address, would show the class their name.

    >>> coded_file_name("student.a@example.org")
    'coded-f5e3134dbb94.csv'
    """
    return f"coded-{_code(str(student_id))}.csv"


def _code(student_id: str) -> str:
    return sha256(id_key(student_id).encode()).hexdigest()[:12]


def _may_spell_a_name(student: Student) -> bool:
    plain = _plain(student.id)
    words = re.findall(r"[^\W\d_]{2,}", _plain(student.name))
    wordy = re.search(r"@|[^\W\d_]{4}|^\D*$", plain)
    return bool(wordy) or any(word in plain for word in words)


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def heading_key(text: str) -> str:
    """A heading or a label, less its case, accents, spaces and punctuation.

    >>> heading_key("Student No."), heading_key("Numéro étudiant")
    ('studentno', 'numeroetudiant')
    """
    return re.sub(r"[\W_]", "", _plain(text))
