"""Three made-up shops and a directory to harvest, generated from a seed and served on loopback."""

from orchestration.demo_site.server import (
    DemoServer,
    serve_campsites,
    serve_demo,
    serve_dutch_shop,
    serve_rival,
)
from orchestration.demo_site.site import demo_pages

__all__ = [
    "DemoServer",
    "demo_pages",
    "serve_campsites",
    "serve_demo",
    "serve_dutch_shop",
    "serve_rival",
]
