"""What can go wrong in rendering. Importing this does not need Playwright."""


class NoBrowser(Exception):
    """No page can be rendered. The message says what to install or set."""


class RenderFailed(Exception):
    """One page could not be rendered."""


class Disturbed(RenderFailed):
    """The fault may be the browser's or another page's, so it is worth one more try alone."""
