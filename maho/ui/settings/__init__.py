"""Settings, in native widgets that no web page can script or navigate to."""
