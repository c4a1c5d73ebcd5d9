import json

from extractors.wrappers import Wrapper
from extractors.wrappers.wrapper import Rules

WRAPPER = Wrapper(domains={"shop.example": Rules(common_parts=["price"])})


def test_renamed_attributes_keep_the_keys_of_format_1():
    assert json.loads(WRAPPER.to_json())["domains"]["shop.example"]["usual"] == ["price"]
    assert Wrapper.from_json(WRAPPER.to_json()) == WRAPPER


def test_a_wrapper_of_the_first_release_loads_without_its_shortcut():
    stored = json.loads(WRAPPER.to_json())
    rules = stored["domains"]["shop.example"]
    del rules["compiled"]
    rules["shortcut"] = {"passed": ["nav"], "title_paths": [], "pair_slots": [], "landmarks": []}
    assert Wrapper.from_json(json.dumps(stored)) == WRAPPER
