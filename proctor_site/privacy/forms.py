"""Stand-ins for answers, by which they compare just as the raw text would."""

from msgspec.structs import replace

from proctor_site.model.answer_forms import answer_form
from proctor_site.model.runs import AnswerForm, Attempt


class Numbering:
    """Equal texts get equal numbers, which say nothing else about them."""

    def __init__(self) -> None:
        self._numbers: dict[str, str] = {}

    def of(self, text: str) -> str:
        return self._numbers.setdefault(text, str(len(self._numbers) + 1))

    def form_of(self, attempt: Attempt) -> AnswerForm | None:
        form = answer_form(attempt)
        return form and replace(form, text=self.of(form.text), content=self.of(form.content))
