"""Maho's own scripts, which run in web pages."""

from functools import cache

from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineScript

from resources import ROOT

World = QWebEngineScript.ScriptWorldId


@cache
def script_source(name: str) -> str:
    return (ROOT / "scripts" / f"{name}.js").read_text("utf-8")


def inject(page: QWebEnginePage, source: str, world: World = World.MainWorld, *, in_frames: bool) -> None:
    """Runs it in every document, before the document's own scripts."""
    script = QWebEngineScript()
    script.setSourceCode(source)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    script.setWorldId(world)
    script.setRunsOnSubFrames(in_frames)
    page.scripts().insert(script)
