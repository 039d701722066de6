"""Every command of the command line."""

from functools import cache

import click

from claimwiki.cli.main import cli


@cache
def every_command():
    """Each runnable command, by the words that name it."""
    found = {}
    context = click.Context(cli)
    for name in cli.list_commands(context):
        command = cli.get_command(context, name)
        if not isinstance(command, click.Group):
            found[name] = command
            continue
        if command.bare:
            found[name] = command.bare
        found |= {f"{name} {child}": sub for child, sub in command.commands.items()}
    return dict(sorted(found.items()))


def name_of(words):
    """The command that these arguments name."""
    two = " ".join(map(str, words[:2]))
    return two if two in every_command() else words[0]


def parse(words):
    """Check `claimwiki <words>` against the command's options, without running it."""
    name = name_of(words)
    every_command()[name].make_context(name, words[len(name.split()) :])
