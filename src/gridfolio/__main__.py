"""``python -m gridfolio``, for where the scripts folder is not on the path."""

from gridfolio.cli import main

if __name__ == "__main__":
    main()
