#!/usr/bin/env python
from pathlib import Path

if __name__ == "__main__":
    try:
        from launcher.cli import main
    except ModuleNotFoundError as error:
        raise SystemExit(f"{error}. Run `make install`, then `. .venv/bin/activate`.") from error
    main(env_file=Path(__file__).with_name(".env"))
