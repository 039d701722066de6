import json

import jsonschema
import pytest

from support.cli import Cli
from support.evaluations import load

cli = Cli()


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "例 one"
    return folder, cli("evaluate", "example", folder)["examples"]


def test_each_example_runs_with_no_wiki(example):
    folder, paths = example
    results = {name: cli("evaluate", name, path) for name, path in paths.items()}
    assert results["support"]["auc"] == 1
    assert [group["failed_runs"] for group in results["quality"]["groups"]] == [2, 2]
    assert results["panel"]["items"][0]["status"] == "complete"
    assert list(results["study"]["outcomes"].values()) == [10, 1, 4, 1, 0]
    texts = ("--sources", folder / "investigation" / "texts", "--strict")
    assert cli("evaluate", "conformance", paths["conformance"], *texts)["verdict"] == "conforms"
    assert all(cli.text("evaluate", name, path).strip() for name, path in paths.items())


def test_examples_overwrite_nothing(example):
    assert cli.refused("evaluate", "example", example[0])["code"] == "folder_not_empty"


def test_every_schema_accepts_its_example_and_refuses_an_empty_list(example, tmp_path):
    folder, _ = example
    line = (folder / "pairs.jsonl").read_text(encoding="utf-8").splitlines()[0]
    samples = {path.stem: load(path) for path in folder.rglob("*.json")}
    samples |= {"review": samples["reviewer-4"], "pair": json.loads(line)}
    for name in cli("evaluate", "schema", "-o", tmp_path)["items"]:
        validator = jsonschema.Draft202012Validator(load(tmp_path / f"{name}.schema.json"))
        validator.validate(samples[name])
        assert not validator.is_valid([])


@pytest.mark.parametrize("name", ["suite", "runs", "judgments", "study", "review", "dispositions"])
def test_every_field_that_users_write_is_described(name):
    schema = cli("evaluate", "schema", f"{name}.json")
    for part in (schema, *schema.get("$defs", {}).values()):
        assert all(field.get("description") for field in part["properties"].values())


def test_an_unknown_schema_lists_the_known():
    assert "judgments" in cli.refused("evaluate", "schema", "verdicts")["hint"]
