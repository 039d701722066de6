"""Where `verify.pyz` starts. Any Python can read this file, so an old one gets a plain answer."""

import sys

if __name__ == "__main__":
    if sys.hexversion < 0x03090000:
        sys.exit("The verifier needs Python 3.9 or later.")
    from claimwiki_verify.cli import main

    main()
