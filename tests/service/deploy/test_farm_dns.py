"""The farm's proxy, while its name server fails."""

import re
import time
from pathlib import Path

from farm import DEPLOY, HOSTS, Farm, NameServer
from helpers import FOLDED

from service import wait_for

SPEED = 100
MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
# HAProxy's own, from its manual.
DEFAULTS = {f"hold {status}": "30s" for status in ("nx", "other", "refused", "timeout")}
DEFAULTS |= {"timeout resolve": "1s", "timeout retry": "1s"}


def write_faster_config():
    """Gives the shipped config, with all of its resolvers' times divided by SPEED."""
    text = (DEPLOY / "haproxy/haproxy.cfg").read_text()
    setting = r"^  (hold \w+|timeout resolve|timeout retry) +(\w+)\n"
    section = "resolvers dns\n"
    for name, value in (DEFAULTS | dict(re.findall(setting, text, re.M))).items():
        number, unit = re.fullmatch(r"(\d+)(\w+)", value).groups()
        section += f"  {name} {int(number) * MILLISECONDS[unit] // SPEED}ms\n"
    text = re.sub(setting, "", text, flags=re.M).replace("resolvers dns\n", section, 1)
    Path("haproxy.cfg").write_text(text)
    return "haproxy.cfg"


def test_servers_stay_while_dns_fails():
    with Farm() as farm:
        farm.start(False, "--workers=1", proxy_config=write_faster_config())
        names, outcomes = farm.names, {}
        for fault in NameServer.FAULTS:
            names.fault = None
            asked = names.questions
            wait_for(lambda: names.questions > asked + 4)
            farm.wait_for_servers(3)
            names.fault = fault
            time.sleep(60 / SPEED)
            # The proxy gives up on a name after a few questions.
            asked = names.questions
            wait_for(lambda: names.questions > asked + 20)
            servers = farm.count_servers()
            done = farm.run("compile", "add.mlir", "-p", "canonicalize")
            outcomes[fault] = servers, FOLDED in done.stdout
        assert outcomes == {fault: (3, True) for fault in NameServer.FAULTS}

        # The checks still find a dead server, and the next answer still counts.
        farm.servers[0].process.kill()
        farm.wait_for_servers(2)
        names.hosts, names.fault = HOSTS[2:], None
        farm.wait_for_servers(1)
