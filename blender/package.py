"""Packs the add-on and the renderer of a build folder into one zip. Usage: package.py BUILD ZIP"""

import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ADDON = Path(__file__).resolve().parent / "sheaf"
# Every desktop has these, and they belong to its own dynamic loader.
SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def renderer_of(home: Path) -> dict[str, Path]:
    files = [home / "sheaf", home / "libsheaf.so.1", *home.glob("*/**/*.so")]
    return {str(file.relative_to(home)): file for file in files}


def libraries_of(files: list[Path]) -> dict[str, Path]:
    listing = output("ldd", *files)
    if "not found" in listing:
        sys.exit(f"A library is missing:\n{listing}")
    found = re.findall(r"^\s(\S+) => (.+) \(0x", listing, re.MULTILINE)
    return {
        name: Path(path)
        for name, path in found
        if not SYSTEM.match(name) and not name.startswith("libsheaf")
    }


def licences_of(libraries: set[str]) -> dict[str, Path]:
    """As far as Debian's package manager knows them."""
    licences = {}
    for listing in Path("/var/lib/dpkg/info").glob("*lib*.list"):
        package = listing.stem.split(":")[0]
        text = listing.read_text(errors="replace")
        licence = Path("/usr/share/doc", package, "copyright")
        if any(f"/{name}\n" in text for name in libraries) and licence.exists():
            licences[package] = licence
    return licences


def pack(build: Path, target: Path, prefix: Path) -> None:
    # A component's own manifest leaves that of a real installation alone.
    options = ["--prefix", str(prefix), "--strip", "--component", "Unspecified"]
    output("cmake", "--install", build, *options)
    renderer = renderer_of(prefix / "lib/sheaf")
    libraries = libraries_of(list(renderer.values()))
    folders = {
        "renderer": renderer,
        "renderer/libraries": libraries,
        "renderer/licences": licences_of(set(libraries)),
    }
    version = re.findall(r"\d+", output(renderer["sheaf"], "--version"))[:3]
    draft = target.with_name(f".{target.name}.part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(ADDON.rglob("*.py")):
            text = file.read_text("utf-8")
            text = text.replace(
                '"version": (0, 0, 0)', f'"version": ({", ".join(version)})'
            )
            archive.writestr(str(file.relative_to(ADDON.parent)), text)
        for folder, files in folders.items():
            for name, file in sorted(files.items()):
                archive.write(file, f"{ADDON.name}/{folder}/{name}")
    draft.replace(target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pack(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
    print(f"Wrote {sys.argv[2]}")
