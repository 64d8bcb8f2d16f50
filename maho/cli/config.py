"""`maho config`: settings, for scripts."""

import argparse

from maho.profile.lock import open_profile
from maho.profile.paths import Profile
from maho.profile.settings import SETTINGS, Settings, setting_named, spell


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", required=True)
    verbs.add_parser("get", help="print a setting").add_argument("key")
    setter = verbs.add_parser("set", help="change a setting, while the profile is closed")
    setter.add_argument("key")
    setter.add_argument("value")
    parser.epilog = "keys:\n" + "\n".join(
        f"  {s.key:30} default {spell(s.default) or 'none'}" for s in SETTINGS
    )


def run(profile: Profile, options: argparse.Namespace) -> int:
    setting = setting_named(options.key)
    if options.verb == "get":
        settings = Settings(profile.settings_file)
        settings.require_readable()
        print(spell(settings[setting]))
    else:
        value = setting.parse(options.value)
        with open_profile(profile, instead=setting.place):
            Settings(profile.settings_file).set(setting, value)
    return 0
