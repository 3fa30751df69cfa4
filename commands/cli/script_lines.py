"""A file of commands, as people type it."""

import os
import re
import shlex
from contextlib import suppress

from ledger.errors import Refusal

LINE_LIMIT = 100_000  # characters
_COMMENT = re.compile(r"^\s*#|\s#(?:\s|$)")
_CURLED = str.maketrans(dict.fromkeys("\u201c\u201d\u201e", '"'))
# A backslash that escapes nothing is part of a path. On Windows, so is a doubled one.
_ESCAPE = re.compile(r"\\[^\w.\\]|(\\)" if os.name == "nt" else r"\\[^\w.]|(\\)")
_KEPT = "\ud800"  # stands in for such a backslash, since no text can hold it


def words_of(line: str) -> list[str]:
    """Split as a shell would, with or without the leading `rollbook`."""
    if len(line) > LINE_LIMIT:
        raise Refusal(f"A line can have {LINE_LIMIT:,} characters.")
    if '"' not in line and line.count("'") < 2:
        line = line.translate(_CURLED)  # as word processors and chat apps write quotes
    line = _ESCAPE.sub(lambda match: _KEPT if match[1] else match[0], line)
    for end in (*(comment.start() for comment in _COMMENT.finditer(line)), len(line)):
        with suppress(ValueError):  # a # within quotes
            words = [word.replace(_KEPT, "\\") for word in shlex.split(line[:end])]
            return words[words[:1] == ["rollbook"] :]
    raise Refusal('It has a quote that is never closed. Put "double quotes" round such text.')
