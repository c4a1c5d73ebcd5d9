"""A URL is logged and stored, so it must not hold a password."""

import re

LOGIN_ADVICE = (
    "an address must not hold user:password@, since addresses are stored: "
    "set an Authorization header under the site's `headers` in winnow.toml instead"
)

# The second form is a password with an unescaped /, ? or #, which a port followed by a path is not.
_LOGIN = re.compile(r"\s*[a-z][a-z0-9+.-]*://(?:[^/?#]*@|[^/?#:\[]*:(?!\d*[/?#]).*@)", re.I)


def has_login(url: str) -> bool:
    return _LOGIN.match(url) is not None
