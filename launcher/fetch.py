"""Fetching a program from conda-forge, once, for a machine that lacks it."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from launcher import account, locks
from launcher.errors import CannotStart

CHANNEL = "conda-forge"


def cache() -> Path:
    if account.is_root():  # Root's home is closed to the account that runs the programs.
        return Path("/var/cache/fiveaces")
    return platformdirs.user_cache_path("fiveaces")


def package(name: str, version: int | None, advice: str) -> Path:
    """The folder of a package's programs. `advice` says what to do if it cannot be had."""
    prefix = cache() / (f"{name}-{version}" if version else name)
    complete = prefix / ".complete"
    umask = os.umask(0o022)  # The account must be able to read what root fetches.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(prefix.with_suffix(".lock")):
            if not complete.exists():
                _fetch(f"{name} {version}.*" if version else name, prefix, advice)
                complete.touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


def _fetch(spec: str, prefix: Path, advice: str) -> None:
    print(f"Fetching {spec} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        with TemporaryDirectory(dir=prefix.parent, ignore_cleanup_errors=True) as downloads:
            asyncio.run(_install(spec, prefix, Path(downloads)))
    except Exception as error:  # Rattler's errors share no base class.
        reason = str(error).partition("\n")[0]
        raise CannotStart(
            f"Could not fetch {spec} ({reason}). Connect to the internet, {advice}."
        ) from error


async def _install(spec: str, prefix: Path, downloads: Path) -> None:
    import rattler  # Slow to import, and seldom needed.

    records = await rattler.solve(
        [CHANNEL],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {len(records)} packages, {megabytes:.0f} MB.", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=downloads / "packages")
