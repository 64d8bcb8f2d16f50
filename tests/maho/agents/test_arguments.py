import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.errors import MailError
from maho.agents.arguments import input_schema, validate
from maho.agents.catalogue import TOOLS

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_schemas_are_flat_with_one_type_a_property(tool):
    schema = input_schema(tool.request)
    assert schema["type"] == "object"
    assert not any(word in json.dumps(schema) for word in ("anyOf", "$ref", "null"))
    for value in schema["properties"].values():
        assert value["type"] in ("string", "integer", "boolean") or value["items"]["type"]


def test_arrays_and_numbers_may_come_as_json_text():
    draft = validate(TOOLS["mail_save_draft"].request, {"to": '["a@x.test","b@x.test"]', "cc": ""})
    assert (draft.to, draft.cc) == (["a@x.test", "b@x.test"], [])
    assert validate(TOOLS["mail_save_draft"].request, {"to": "a@x.test", "cc": [""]}).to == ["a@x.test"]
    assert (
        validate(TOOLS["mail_save_attachment"].request, {"email_ids": "x", "attachment_id": 1}).attachment_id
        == "1"
    )
    actions = json.dumps([{"email_ids": '["x"]', "read": "true", "target": None}])
    (action,) = validate(TOOLS["mail_triage"].request, {"actions": actions}).actions
    assert (action.email_ids, action.read, bool(action.target)) == (["x"], True, False)


@given(st.sampled_from(list(TOOLS.values())), st.data())
def test_any_arguments_validate_or_get_a_clear_error(tool, data):
    names = st.sampled_from([*input_schema(tool.request)["properties"], "other"])
    try:
        request = validate(tool.request, data.draw(st.dictionaries(names, VALUES, max_size=3)))
    except MailError as error:
        assert "argument" in str(error)  # noqa: PT017
    else:
        assert isinstance(request, tool.request)
