"""Keeps secrets out of all that is stored or shown."""

import os
import re
from collections.abc import Mapping
from typing import Any

HIDDEN = "***"
_SHORTEST_SECRET = (
    8  # a shorter value may be part of another word, so it is hidden only where it stands alone
)
_SHORTEST_GIVEN = 4
_SECRET_NAME = re.compile(
    r"(?:^|_)(?:(?:api|access|secret|private|auth|openai|subscription)_?key|secret|password|passwd|pwd|passphrase"
    r"|credentials?|authorization|bearer|cookie)$|^(?:key|auth|token)$"
    r"|(?:^|_)(?:api|access|auth|bearer|hf|hub|refresh|session|secret|github|bot|id)_?token$"
)
_PLAIN_TOKENS = re.compile(
    r"(?:^|_)(?:eos|bos|pad|sep|cls|unk|mask|stop|start|end|first|last|per|max|min|sort)_"
)
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]{1,2000}@")
_SECRET_IN_QUERY = re.compile(r"(?i)([?&][\w-]{0,20}(?:key|token|secret|password|sig|signature)=)[^&\s'\"]+")
_given: set[str] = set()


def is_secret(name: str) -> bool:
    """Whether a parameter, header or variable of this name holds a secret. `max_tokens` and `eos_token` don't."""
    folded = re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()
    ends_so = folded.endswith(("_token", "_key")) and not _PLAIN_TOKENS.search(folded)
    return ends_so or bool(_SECRET_NAME.search(folded))


def without_secrets(text: str) -> str:
    """Without passwords in addresses, or the value of any secret parameter or environment variable."""
    known = _given | {value for name, value in os.environ.items() if is_secret(name) and name != "PWD"}
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
        elif len(secret) >= _SHORTEST_GIVEN and secret in _given:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
    return _without_passwords(text)


def redacted(value: Any, name: str = "") -> Any:
    """Plain values with their secrets hidden. `without_secrets` hides those from then on, too."""
    if isinstance(value, Mapping):
        return {key: redacted(entry, name if is_secret(name) else str(key)) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [redacted(entry, name) for entry in value]
    if is_secret(name) and value not in (None, "", HIDDEN) and not isinstance(value, bool):
        _given.update({str(value), *str(value).split()[-1:]})
        return HIDDEN
    return _without_passwords(value) if isinstance(value, str) else value


def _without_passwords(text: str) -> str:
    return _SECRET_IN_QUERY.sub(rf"\1{HIDDEN}", _USER_IN_URL.sub(f"{HIDDEN}@", text))
