"""``train``: adapt the link model to the user's own links."""

from gridfolio.cli.options import RESULTS, Links, Method, Out, Reading, WorkspaceFolder
from gridfolio.cli.planning import gather
from gridfolio.cli.terminal import progress, show
from gridfolio.errors import InputError, Problem
from gridfolio.text import Text

MODEL_FILE = "link-model.npz"


def train(reading: Reading, links: Links = None, workspace: WorkspaceFolder = None, out: Out = RESULTS) -> None:
    from gridfolio.links import training

    with progress() as step:
        inputs, settings = gather(reading, Method(links=links, workspace=workspace), reading.chosen_settings(), out)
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
