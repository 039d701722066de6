"""`python -m claimwiki`."""

from claimwiki.cli.main import main

if __name__ == "__main__":
    main()
