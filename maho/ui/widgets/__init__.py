"""What every screen is built from. resources/styles/maho.qss gives them their look."""
