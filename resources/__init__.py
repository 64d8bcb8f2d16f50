"""Files that ship with Maho: icons, styles and the demo mail."""
