"""Files that ship with Maho: icons, styles and the demo mail."""

from pathlib import Path
from typing import Final

ROOT: Final = Path(__file__).parent
