import sys

from maho.cli import main

sys.exit(main())
