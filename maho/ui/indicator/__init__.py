"""What agents are doing, in the toolbar and in the tray."""
