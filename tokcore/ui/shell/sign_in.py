"""Streamlit's OIDC sign-in before every page, where the secrets have an [auth] section."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, NoReturn

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from tokcore.ui.widgets.messages import notice

# Signing in ends on the home page, so the tab remembers the link that it came for.
_REMEMBER = "sessionStorage.setItem('tokcore.wanted', location.search && location.href)"
_RETURN = """{
  const wanted = sessionStorage.getItem('tokcore.wanted');
  sessionStorage.removeItem('tokcore.wanted');
  if (wanted && !location.search) location.replace(wanted);
}"""


def require_sign_in() -> None:
    """Stop the run unless the visitor may use the app."""
    secrets = _secrets()
    if "auth" not in secrets:
        return
    if not st.user.get("is_logged_in"):
        _run_script(_REMEMBER)
        notice("Sign in to use this tokcore.", "lead")
        st.button("Sign in", on_click=st.login, type="primary")
        st.stop()
    if not is_allowed(st.user.to_dict(), secrets["auth"].get("allowed_emails")):
        notice(f"{st.user.get('email') or 'This account'} has no access here.", "bad")
        st.button("Sign out", on_click=st.logout)
        st.stop()
    _run_script(_RETURN)


def needs_sign_in() -> bool:
    return "auth" in _secrets()


def is_allowed(claims: Mapping[str, Any], patterns: str | list[str] | None) -> bool:
    """With no patterns, whoever the provider signs in is allowed."""
    if patterns is None:
        return True
    if str(claims.get("email_verified", True)).lower() != "true" or not claims.get("email"):
        return False
    listed = [patterns] if isinstance(patterns, str) else patterns
    return any(fnmatchcase(claims["email"].lower(), pattern.lower()) for pattern in listed)


def _secrets() -> Mapping[str, Any]:
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        if error.error_id != "no-secrets-found":
            _refuse_everyone()
        return {}


def _refuse_everyone() -> NoReturn:
    """A typing mistake in the secrets must not switch sign-in off."""
    notice("This server's secrets.toml cannot be read; ask its operator to fix it.", "bad")
    st.stop()


def _run_script(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
