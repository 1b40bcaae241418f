"""What the tools behind scripts/check-deploy cannot know about the files in deploy/."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml
from farm import DEPLOY

from service import PROGRAMS


def number(text):
    """Sizes are all in MiB."""
    return int(re.fullmatch(r"(\d+)(M|Mi|s)?", str(text))[1])


def read_service():
    return yaml.safe_load((DEPLOY / "compose/compose.yaml").read_text())["services"]["server"]


def read_pod():
    deployment = next(yaml.safe_load_all((DEPLOY / "kubernetes/server.yaml").read_text()))
    return deployment["spec"]["template"]["spec"]


def parse_flags(arguments):
    return dict(argument.split("=") for argument in arguments)


def in_compose():
    server = read_service()
    limits = server["deploy"]["resources"]["limits"]
    return server["command"], limits["cpus"], limits["memory"], server["stop_grace_period"]


def in_kubernetes():
    pod = read_pod()
    [server] = pod["containers"]
    limits = server["resources"]["limits"]
    return server["args"], limits["cpu"], limits["memory"], pod["terminationGracePeriodSeconds"]


@pytest.mark.parametrize("read", [in_compose, in_kubernetes])
def test_a_container_fits_its_flags(read):
    arguments, cores, memory, grace = read()
    flags = parse_flags(arguments)
    usage = subprocess.check_output([PROGRAMS / "mlird-server", "--help"], text=True)
    assert set(flags) <= set(re.findall(r"--[\w-]+", usage))

    def total(*names):
        return sum(number(flags[f"--{name}"]) for name in names)

    assert total("workers") == number(cores)
    assert total("drain-seconds") + 5 <= number(grace)
    jobs = total("workers") * total("max-job-memory", "max-output")
    server = total("max-queue-bytes", "max-input", "cache-memory") + 256
    assert jobs + server + 128 * total("max-warm-workers") <= number(memory)


def test_each_container_has_a_store_of_its_own():
    service = read_service()
    store = parse_flags(service["command"])["--store-dir"]
    assert {"type": "volume", "target": store} in service["volumes"]
    # A new volume gets the owner of the image's folder.
    assert f"-o mlird -g mlird -m 700 {store}\n" in (DEPLOY.parent / "Dockerfile").read_text()

    pod = read_pod()
    [server] = pod["containers"]
    flags = parse_flags(server["args"])
    mounts = {mount["mountPath"]: mount["name"] for mount in server["volumeMounts"]}
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    size = volumes[mounts[flags["--store-dir"]]]["emptyDir"]["sizeLimit"]
    assert number(size) > number(flags["--store-size"])


def test_uploads_are_off_until_the_pods_variable_names_users(serve):
    [variable] = read_pod()["containers"][0]["env"]
    assert read_service()["environment"] == {variable["name"]: "${MLIRD_ACCEPT_WORKERS:-}"}
    for value, accepts in (variable["value"], False), ("all", True):
        assert serve(environment={variable["name"]: value}).status()["accepts_workers"] == accepts


def test_renewing_the_certificate_keeps_the_other_secrets():
    def make():
        hosts = ["farm.example.com", "127.0.0.1", "::1"]
        subprocess.run([DEPLOY / "make-secrets", "my secrets", *hosts], check=True)
        files = filter(Path.is_file, Path("my secrets").rglob("*"))
        return {path.name: path.read_bytes() for path in files}

    before, after = make(), make()
    assert {name for name in after if before[name] != after[name]} == {"tls.crt", "tls.key"}
    assert Path("my secrets").stat().st_mode & 0o077 == 0
    check = "openssl verify -CAfile ca.crt -verify_hostname farm.example.com -verify_ip ::1 tls.crt"
    subprocess.run(check.split(), cwd="my secrets/tls", check=True)


def test_a_host_with_a_port_is_refused():
    command = [DEPLOY / "make-secrets", "secrets", "farm.example.com:7447"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "port" in done.stderr and not Path("secrets").exists()
