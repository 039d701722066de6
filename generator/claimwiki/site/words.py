"""The site's own words, in English or Chinese."""

import re
import tomllib
from importlib import resources
from typing import Any

_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")


class Words:
    """Any language other than Chinese gets English."""

    def __init__(self, language: str) -> None:
        self.language = "zh" if language.startswith("zh") else "en"
        file = resources.files("claimwiki_theme") / "words" / f"{self.language}.toml"
        self.table: dict[str, Any] = tomllib.loads(file.read_text(encoding="utf-8"))

    def say(self, key: str, /, **values: object) -> str:
        return str(self.table[key]).format(**values)

    def count(self, key: str, number: int) -> str:
        forms = self.table[key]
        form: str = forms if isinstance(forms, str) else forms[number != 1]
        return form.format(n=f"{number:,}")

    def date(self, time: str) -> str:
        """The day of a stored time. Text that is no time is shown as it is."""
        if (match := _DATE.match(time)) is None:
            return time
        month = self.table["months"][int(match[2]) - 1]
        return self.say("date", year=match[1], month=month, day=int(match[3]))
