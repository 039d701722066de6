"""A home folder of a test's own, so that no agent's real settings are read or written."""

MOVED_BY = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME")


def scratch_home(monkeypatch, folder):
    folder.mkdir(exist_ok=True)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    for variable in MOVED_BY:
        monkeypatch.delenv(variable, raising=False)
    return folder
