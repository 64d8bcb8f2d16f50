"""`maho mail` as one of the transports. It runs in this process: a gate table makes a thousand calls."""

import argparse
import io
import json
import secrets
from contextlib import redirect_stdout
from functools import cache

from maho.cli import mail
from maho.profile.login import Login, store_login
from maho.profile.paths import Profile


def logged_in_profile(url, token):
    """A profile that holds nothing but a login, as on another machine."""
    profile = Profile(f"client-{secrets.token_hex(4)}")
    store_login(profile, Login(url, token))
    return profile


def json_of_verb(profile, *arguments):
    with redirect_stdout(io.StringIO()) as printed:
        mail.run(profile, _parser().parse_args(arguments))
    return json.loads(printed.getvalue())


@cache
def _parser():
    parser = argparse.ArgumentParser()
    mail.configure(parser)
    return parser
