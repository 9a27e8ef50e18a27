#!/usr/bin/python3
"""seeds.py MANTUS DIR: sorts the project's examples and test inputs into a folder per subject."""

import hashlib
import io
import pathlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
SITE = ROOT / "examples/site/site.yaml"


def named_texts():
    for folder in ("examples", "aspects", "stdlib/substitutions"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".yaml", ".tml"):
                yield path.name, path.read_text()
    for path in ROOT.glob("tests/golden/**/*.txtar"):
        parts = re.split(r"^-- (.+) --\n", path.read_text(errors="replace"), flags=re.M)
        yield from zip(parts[1::2], parts[2::2])


def archives():
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.write(SITE, "Definitions/site.yaml")
        archive.writestr("TOSCA-Metadata/TOSCA.meta", "TOSCA-Meta-File-Version: 1.1\n"
                         "CSAR-Version: 1.1\nCreated-By: a\nEntry-Definitions: Definitions/site.yaml\n")
    with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
        archive.add(SITE, "site.yaml")
    return [zipped.getvalue(), tarred.getvalue()]


def inventory(mantus):
    with tempfile.TemporaryDirectory() as folder:
        shop = shutil.copytree(ROOT / "examples/shop", pathlib.Path(folder, "shop"))
        (shop / "mantus_built").mkdir()
        subprocess.run([pathlib.Path(mantus).resolve(), "build", "-t", "cloudformation"], cwd=shop, check=True,
                       capture_output=True)
        return (shop / "mantus_built/cloudformation").read_bytes()


def seeds(mantus):
    for name, text in named_texts():
        if name.endswith(".tml"):
            yield "tml", text.encode()
            for rule in re.findall(r'(?:rule|sel_cur): "(.+)"', text):
                yield "expression", rule.encode()
        elif name.endswith("mantus.yaml"):
            yield "project", text.encode()
        elif "kind: Architecture" in text:
            yield "gaml", text.encode()
        elif "tosca_definitions_version" in text:
            yield from (("tosca", text.encode()), ("build", text.encode()))
    yield from (("csar", archive) for archive in archives())
    yield "inventory", inventory(mantus)
    for aspect in ("floating-ip", "examples/site/expose.tml"):
        yield "journal", subprocess.check_output([mantus, "weave", SITE, "-a", aspect], cwd=ROOT)


for subject, seed in seeds(sys.argv[1]):
    target = pathlib.Path(sys.argv[2], subject, hashlib.sha1(seed).hexdigest())
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(seed)
