"""Text from pages goes through `plain`, so that it cannot steer a terminal."""

import re

# Control characters, and those that reorder the text around them.
STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
