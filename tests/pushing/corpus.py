"""Invented Crossref records, with the kinds of text that servers get wrong."""

import random

TITLES = [
    "Plain work {}",
    "Über Größen, 漢字 and 😀 in work {}",
    'The "quoted" work {} and Ann\'s',
    "Back\\slash \\u0022 and \\\\U00000022 in work {}",
    'Work {}" . }} }} ; DROP ALL ; # é',
]
NAMES = ["Ann", "Bjørn", "Çelik", "Dũng", "Эва", "文"]


def work(number):
    chance = random.Random(number)
    people = chance.sample(range(50 + number // 2), 3)
    return {
        "DOI": f"10.5555/w{number}",
        "type": "journal-article",
        "title": [TITLES[number % len(TITLES)].format(number)],
        "author": [{"given": NAMES[n % len(NAMES)], "family": _family(n)} for n in people],
        "container-title": ["Journal of Examples"],
        "ISSN": ["1234-5679"],
        "volume": str(1 + number % 7),
        "page": f"{number + 1}-{number + 9}",
        "issued": {"date-parts": [[2000 + number % 20, 1 + number % 12]]},
        "indexed": {"date-time": "2024-01-10T10:00:00Z"},
        "reference": [{"DOI": f"10.5555/w{chance.randrange(5000)}"} for _ in range(4)],
    }


def works(count):
    return [work(number) for number in range(count)]


def _family(number):
    return "Ex" + "".join("aeioulmnrs"[int(digit)] for digit in str(number))
