"""The package in python/, with the client of this build."""

import os

import pytest

from service import PROGRAMS, Server


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


@pytest.fixture(autouse=True)
def settings(server, monkeypatch):
    """The client gets its settings from the environment of this process."""
    for name in os.environ.keys() - server.environment.keys():
        monkeypatch.delenv(name)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=os.pathsep)
