"""`setup`, `config` and `doctor`. They work outside a wiki too."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import click

from claimwiki.cli.command import command, paged
from claimwiki.cli.session import Session, styled, table

if TYPE_CHECKING:
    from claimwiki.base.wiki import Wiki
    from claimwiki.flow.config import Config, Scope, Sections
    from claimwiki.flow.doctor import Check, Diagnosis
    from claimwiki.hosts.registration import Change, HostState

_COLOURS = {"failed": "red", "warning": "yellow", "repaired": "green"}

_scope_option = click.option(
    "--scope",
    type=click.Choice(["wiki", "user"]),
    help="The file to change: this wiki's claimwiki.toml, or your own config.toml.",
)


def sections() -> Sections:
    """Every table of settings, in the order of the flow."""
    from claimwiki.capture.services.settings import ServiceSettings
    from claimwiki.capture.settings import FetchSettings
    from claimwiki.drafting.runner.settings import ModelSettings
    from claimwiki.drafting.support.settings import SupportSettings
    from claimwiki.hosts.settings import McpSettings
    from claimwiki.library.live import WatchSettings
    from claimwiki.research.budgets import ResearchSettings
    from claimwiki.research.outside_services import OutsideSettings

    return [
        WatchSettings,
        FetchSettings,
        ServiceSettings,
        ResearchSettings,
        OutsideSettings,
        ModelSettings,
        SupportSettings,
        McpSettings,
    ]


@command(
    "setup",
    example="claimwiki setup\nclaimwiki setup --key exa\nclaimwiki setup --host claude",
)
@click.option("--key", "service", metavar="SERVICE", help="Store a key, typed hidden or piped in.")
@click.option("--forget-key", metavar="SERVICE", help="Remove a stored key.")
@click.option(
    "--host",
    "hosts",
    metavar="NAME",
    multiple=True,
    help="Register the MCP server and the skill with claude, codex, cursor, pi, or all.",
)
@click.option(
    "--scope",
    type=click.Choice(["user", "project"]),
    default="user",
    help="Register for all your projects (the default), or in the wiki's own folder.",
)
@click.option("--undo", is_flag=True, help="Take the registration back. Default: from all hosts.")
@click.option("--dry-run", is_flag=True, help="Say which hosts' files would change; change none.")
def setup(
    session: Session,
    service: str | None,
    forget_key: str | None,
    hosts: Sequence[str],
    scope: Literal["user", "project"],
    undo: bool,
    dry_run: bool,
) -> None:
    """Store service keys, and register with agents. With no option, it asks at a terminal."""
    from claimwiki.base import credentials
    from claimwiki.flow import setup_keys
    from claimwiki.hosts import registration

    if (service or forget_key) and (dry_run or undo):
        raise click.UsageError("--dry-run and --undo are for hosts. --forget-key removes a key.")
    wiki = _wiki(session)
    if session.interactive and not (service or forget_key or hosts or undo or dry_run):
        hosts = _interview(session)
    if forget_key:
        setup_keys.forget(forget_key)
    if service:
        setup_keys.store(service, _read_key(setup_keys.known(service)))
    changes: list[Change] = []
    if undo:
        changes = registration.unregister(hosts or ["all"], wiki, scope=scope, dry_run=dry_run)
    elif hosts:
        names = ["CLAIMWIKI_CONFIG_DIR", "XDG_CONFIG_HOME", "CLAIMWIKI_SIGNING_KEY"]
        names += map(credentials.variable, setup_keys.PURPOSES)
        forward = [name for name in names if os.environ.get(name)]
        changes = registration.register(hosts, wiki, scope=scope, forward=forward, dry_run=dry_run)
    keys, states = setup_keys.list_keys(), registration.states(wiki)
    result = {
        "keys": [key.model_dump() for key in keys],
        "hosts": [state.model_dump() for state in states],
        "changes": [change.model_dump() for change in changes],
        "dry_run": dry_run,
    }
    if changes:
        session.show(result, _change_lines(changes, str(wiki.root) if wiki else None, dry_run))
        return
    where = {"stored": "stored", None: "not set"}
    rows = [(k.service, where.get(k.source, f"in {k.variable}"), k.purpose) for k in keys]
    lines = table([("Service", "Key", "Used for"), *rows])
    if service or forget_key:
        lines += ["", "To test the keys: `claimwiki doctor --test-keys`."]
    else:
        lines += [
            "",
            *_host_lines(states),
            "",
            "Add with `claimwiki setup --key SERVICE` or `--host NAME`.",
        ]
    session.show(result, lines)


@command("config", example="claimwiki config fetch\nclaimwiki config set fetch.per_host 4")
@click.argument("name", required=False)
@paged
def config(session: Session, name: str | None, limit: int | None, offset: int) -> None:
    """Show the settings, and where each came from. `config set` and `config unset` change them.

    A flag wins over the environment, then come the wiki's file, your own file, and the default.
    NAME is a section, such as fetch, or one setting, such as fetch.delay.
    """
    from claimwiki.flow import config as settings

    name = None if name in ("list", "show") else name  # As one would guess from other commands.
    shown = settings.show(_wiki(session), sections(), name, limit=limit, offset=offset)
    _show_config(session, shown, described=name is not None)


@command("config get", example="claimwiki config get fetch.delay")
@click.argument("name")
def config_get(session: Session, name: str) -> None:
    """Print one setting's value."""
    from claimwiki.flow import config as settings

    setting = settings.get(_wiki(session), sections(), name)
    session.show(setting, _value(setting.value))


@command("config set", example="claimwiki config set fetch.per_host 4 --scope user")
@click.argument("name")
@click.argument("value")
@_scope_option
def config_set(session: Session, name: str, value: str, scope: Scope | None) -> None:
    """Change a setting: in the wiki's file, or else (personal ones too) in your own."""
    from claimwiki.flow import config as settings

    change = settings.set_value(_wiki(session), sections(), name, value, scope)
    lines = [f"Wrote {change.name} to {change.file}."]
    if change.source != change.scope:
        above = change.variable if change.source == "environment" else f"the {change.source}'s file"
        lines.append(styled(f"But {above} wins, with {_value(change.value)}.", "yellow"))
    session.show(change, lines)


@command("config unset", example="claimwiki config unset fetch.per_host")
@click.argument("name")
@_scope_option
def config_unset(session: Session, name: str, scope: Scope | None) -> None:
    """Take a setting out of the wiki's file and your own, or out of one of them."""
    from claimwiki.flow import config as settings

    _show_config(session, settings.unset(_wiki(session), sections(), name, scope))


@command("doctor", example="claimwiki doctor --test-keys\nclaimwiki doctor --repair")
@click.option(
    "--repair", is_flag=True, help="Also set aside a corrupt database, and strays in content/."
)
@click.option(
    "--test-keys", is_flag=True, help="Make one small call to each service that is set up."
)
@click.option("--refresh", is_flag=True, help="Test the keys even if done in the last 15 minutes.")
def doctor(session: Session, repair: bool, test_keys: bool, refresh: bool) -> None:
    """Check settings, keys, record, database and archive, and rebuild what can be derived."""
    from claimwiki.flow.doctor import diagnose

    wiki = _wiki(session)
    found = diagnose(
        wiki,
        sections(),
        repair=repair,
        test_keys=test_keys,
        refresh=refresh,
        more=list(_host_checks(session)),
    )
    session.show(found, _doctor_lines(found))
    if not found.healthy:
        sys.exit(1)


def _wiki(session: Session) -> Wiki | None:
    """One that was named must exist, or a typo would change the user's own settings."""
    return session.wiki if session.folder else session.wiki_if_any


def _interview(session: Session) -> list[str]:
    """Ask for each key, and return the hosts to register with."""
    from claimwiki.flow import setup_keys
    from claimwiki.hosts import registration

    session.say("No key is needed to import, fetch, draft or publish. Enter skips a service.")
    for key in setup_keys.list_keys():
        already = "; already set" if key.source else ""
        if typed := _ask_key(f"{key.service} ({key.purpose}{already})"):
            setup_keys.store(key.service, typed)
    return [
        state.host
        for state in registration.states(None)
        if state.installed
        and click.confirm(f"Register the MCP server and skill with {state.title}?", err=True)
    ]


def _ask_key(label: str) -> str:
    return str(click.prompt(f"Key for {label}", "", hide_input=True, show_default=False, err=True))


def _read_key(service: str) -> str:
    """Never from an argument: that would be in the shell's history and the list of processes."""
    from claimwiki.base.files import decode_saved
    from claimwiki.flow.setup_keys import MAX_KEY

    if sys.stdin.isatty():
        return _ask_key(service)
    return decode_saved(sys.stdin.buffer.read(4 * MAX_KEY), "The key")


def _change_lines(changes: list[Change], wiki: str | None, dry_run: bool) -> Iterator[str]:
    yield from table((c.host, c.part, c.action, c.path, c.reason) for c in changes)
    actions = {change.action for change in changes}
    if dry_run:
        yield "That is what would be done. Nothing was changed."
    elif actions & {"added", "updated"}:
        yield f"The server works on {wiki or 'the wiki nearest to where the agent is started'}."
        yield "Restart the agent to see it. `claimwiki setup --undo` takes it back."


def _host_lines(states: list[HostState]) -> list[str]:
    def standing(state: HostState) -> str:
        if state.registered:
            return f"registered ({state.scope})"
        return "not registered" if state.installed else "not found"

    return table([("Host", "Agent", "State"), *((s.host, s.title, standing(s)) for s in states)])


def _host_checks(session: Session) -> Iterator[Check]:
    from claimwiki.flow.doctor import Check
    from claimwiki.hosts import registration

    for state in registration.states(_wiki(session)):
        name, detail = f"host_{state.host}", f"Registered in {state.path}"
        if state.fault:
            hint = f"Run `claimwiki setup --host {state.host} --scope {state.scope}` again."
            yield Check(
                name=name, status="warning", detail=f"{detail}, but {state.fault}.", hint=hint
            )
        elif state.registered:
            yield Check(name=name, status="ok", detail=f"{detail}.")


def _show_config(session: Session, shown: Config, *, described: bool = False) -> None:
    rows = [(s.name, _value(s.value), s.source, s.description * described) for s in shown.items]
    lines = table([("Setting", "Value", "From", ""), *rows]) if rows else []
    lines += [f"The {scope}'s file: {path}" for scope, path in shown.files.items()]
    for fault in shown.faults:
        lines += [styled(fault.message, "red"), fault.hint]
    session.show(shown, lines)
    if shown.faults:
        sys.exit(1)


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _doctor_lines(found: Diagnosis) -> Iterator[str]:
    lines = table(
        (check.status.replace("_", " "), check.name, check.detail) for check in found.checks
    )
    for check, line in zip(found.checks, lines, strict=True):
        yield styled(line, _COLOURS.get(check.status))
        if check.hint:
            yield f"    {check.hint}"
    if found.wiki is None:
        yield "There is no wiki here, so none was checked."
