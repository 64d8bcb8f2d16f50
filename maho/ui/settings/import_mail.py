"""The form that imports an archive of mail."""

from typing import Final

from helper.api.errors import MailError
from helper.api.setup import ImportMail
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.notices import Tone
from maho.ui.widgets.paths import PathField
from maho.ui.widgets.text import Text, counted, one_line

_ABOUT: Final = (
    "An mbox file (Google Takeout, Thunderbird), a Maildir or a folder of .eml files becomes an account on"
    " this computer. Importing again adds no duplicates."
)
_SKIPS_NAMED: Final = 5


class ImportForm(Form):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Import")
        self._source = PathField("File or folder", "", or_folder=True)
        self._name = Field("Account name", "Named after the file or folder")
        self.fill(
            Text("Import mail", "strong"),
            Text(_ABOUT, "muted"),
            labelled(self._source, "File or folder"),
            labelled(self._name, "Account name (optional)"),
            first=self._source,
        )

    async def perform(self) -> tuple[str, Tone]:
        if not self._source.path:
            raise MailError("Choose a file or folder.")
        result = await self._link.ask(
            ImportMail(self._source.path, self._name.value), self.progress.show_share
        )
        lines = [f"Imported {counted(result.added, 'message')} into {one_line(result.name)}."]
        if result.already_there:
            lines.append(f"Already there: {result.already_there:,}.")
        if result.skipped:
            lines += [f"Skipped {len(result.skipped):,}:", *map(one_line, result.skipped[:_SKIPS_NAMED])]
            lines += ["…"] * (len(result.skipped) > _SKIPS_NAMED)
        return "\n".join(lines), "warning" if result.skipped else "good"

    def said_on_cancel(self) -> str:
        return "The import was stopped. Run it again to finish it: that adds no duplicates."
