"""`python -m nimber`."""

import sys

from nimber._cli import main

if __name__ == "__main__":
    sys.exit(main())
