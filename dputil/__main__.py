"""``python -m dputil`` is the ``dputil`` command."""

from dputil.command.main import main

__all__ = ["main"]

if __name__ == "__main__":
    main()
