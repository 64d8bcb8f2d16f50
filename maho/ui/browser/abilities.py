"""What a site can ask to be allowed."""

from typing import Final

# By Qt's name for each, which is also what is stored. Anything else is denied.
ABILITIES: Final = {
    "Geolocation": "know your location",
    "MediaAudioCapture": "use your microphone",
    "MediaVideoCapture": "use your camera",
    "MediaAudioVideoCapture": "use your camera and microphone",
    "Notifications": "show notifications",
    "ClipboardReadWrite": "read your clipboard",
    "LocalFontsAccess": "list your fonts",
}
