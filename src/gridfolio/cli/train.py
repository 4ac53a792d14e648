"""``train``: adapt the link model to the user's own links."""

from pathlib import Path
from typing import Annotated

from gridfolio.cli.options import RESULTS, Out, Reading, option
from gridfolio.cli.terminal import progress, show
from gridfolio.errors import InputError, Problem
from gridfolio.text import Text

MODEL_FILE = "link-model.npz"

Links = Annotated[
    Path | None, option("Known links, or a reviewed plan.xlsx.", "已知关联表，或审核过的 plan.xlsx。", "FILE")
]


def train(reading: Reading, links: Links = None, out: Out = RESULTS) -> None:
    from gridfolio.inputs import read_inputs
    from gridfolio.links import training
    from gridfolio.report import earlier_reviews

    settings = reading.chosen_settings()
    with progress() as step:
        inputs = read_inputs(reading.register, settings, links=links)
        inputs = inputs.with_earlier_links(earlier_reviews(out, inputs.register))
        language = settings.language or inputs.register.language
        step(Text("Training", "训练模型")[language])
        trained = training.train(inputs.register, inputs.known_links, settings.links)
    path = out / MODEL_FILE
    try:
        out.mkdir(parents=True, exist_ok=True)
        trained.model.save(path)
    except OSError as error:
        message = Text(f"The model cannot be saved: {error.strerror}.", f"无法保存模型：{error.strerror}。")
        raise InputError(Problem(message, file=str(path)), language) from None
    for line in trained.lines():
        show(line[language])
    show(Text(f'Use it with: --model "{path}"', f'使用方法：--model "{path}"')[language], bold=True)
