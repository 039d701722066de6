"""Running real commands, in this process."""

import json

from click.testing import CliRunner

from claimwiki.cli.main import cli


class Cli:
    """`Cli(folder)("import", path)` runs the command on that wiki and returns its JSON."""

    def __init__(self, folder=None):
        self.folder = folder

    def run(self, *args, exit=0, input=None):
        """Run with text output, and return click's result."""
        wiki = ["--wiki", str(self.folder)] if self.folder else []
        result = CliRunner().invoke(
            cli, [*wiki, *map(str, args)], input=input, catch_exceptions=False
        )
        assert result.exit_code == exit, result.output
        return result

    def text(self, *args, **options):
        return self.run(*args, **options).output

    def __call__(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def refused(self, *args):
        """Expect a refusal, and return its error."""
        error = self(*args, exit=1)["error"]
        assert error["code"] and error["message"] and error["hint"]
        return error
