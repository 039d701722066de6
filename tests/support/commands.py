"""Every command of the command line."""

import click

from claimwiki.cli.main import cli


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


def parse(words):
    """Check `claimwiki <words>` against the command's options, without running it."""
    commands = every_command()
    name = " ".join(words[:2]) if " ".join(words[:2]) in commands else words[0]
    commands[name].make_context(name, words[len(name.split()) :])
