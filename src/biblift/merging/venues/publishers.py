"""The lists of mappings/venue-publishers.yml, which explains them."""

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml

_LISTS = {
    name: tuple(map(str, words))
    for name, words in load_yaml(MAPPINGS / "venue-publishers.yml").items()
}

SOCIETIES = _LISTS["societies"]
RIVALS = _LISTS["rivals"]
BEFORE_ACRONYMS = _LISTS["beforeAcronyms"]
INTEREST_GROUPS = _LISTS["interestGroups"]
PLACEHOLDERS = _LISTS["placeholders"]
CATALOGUE_NUMBERS = _LISTS["catalogueNumbers"]
JOINT_JOURNALS = _LISTS["jointJournals"]
SECOND_TITLES = _LISTS["secondTitles"]
LOWER_CASE = _LISTS["lowerCase"]
