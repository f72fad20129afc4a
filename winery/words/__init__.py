"""What players read, in their language. docs/translating.md says how to write and translate it."""

from winery.words.formats import all_of, number, one_of, written_date, zone_city
from winery.words.languages import ENGLISH, current_language, speaking
from winery.words.messages import Words, in_english, say, sentences, tr, tr_count, tr_in

__all__ = [
    "ENGLISH",
    "Words",
    "all_of",
    "current_language",
    "in_english",
    "number",
    "one_of",
    "say",
    "sentences",
    "speaking",
    "tr",
    "tr_count",
    "tr_in",
    "written_date",
    "zone_city",
]
